/**
 * Takes a turn from its messages to its reply: folder, agent, edits, commit, reply. Each stage is recorded before the next,
 * so after a crash it goes on from there, and commits and answers once.
 */
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { AGENTS } from '@steward/agents';
import {
  AGENT_WORDS,
  type AgentName,
  CONVERSATION_LIMITS,
  candidatesOf,
  describeKept,
  HALT_WORDS,
  modelFor,
} from '@steward/core';
import { messageOf } from '../host/problem.ts';
import { TETHER_MS } from '../host/tether.ts';
import { accept, editsIn, keep } from '../world/accept.ts';
import { reconcile } from '../world/kept.ts';
import type { WorldHere } from '../world/world.ts';
import { type Go, takeTurn } from './session.ts';
import type { ConversationStore, Input, TurnRecord } from './store.ts';
import { filedIn } from './tools.ts';

type Ended = NonNullable<TurnRecord['ended']>;

export type Place = Pick<Go, 'signal' | 'onSteerable'> & { world: WorldHere; store: ConversationStore; id: string };

const AFTER_RESTART = '[Steward] You were cut off while you answered this. Your edits so far are in place.';

/** The name also keeps a message that starts with a slash from being one of the CLI's own commands. */
export const promptOf = ({ ref, by, text }: Input): string => (ref === null ? text : `${by}: ${text}`);

export function agentsFor({ parts, projectId }: WorldHere, chosen: AgentName | null): [AgentName, ...AgentName[]] {
  return chosen ? [chosen] : candidatesOf(parts.config.providerOrder, null, parts.settings.of(projectId).agent);
}

const folderOf = ({ world, id }: Place): string => join(world.parts.home.work, 'conversations', id);

function turnIn({ store, id }: Place): TurnRecord {
  const { turn } = store.get(id);
  if (!turn) throw new Error(`Conversation ${id} has no turn.`);
  return turn;
}

/** It may never have heard that a task was filed, and in other words it would be filed again. */
function afterRestart(place: Place): string {
  const filed = filedIn(place.world.parts, place.id, turnIn(place)).map(({ id, title }) => `"${title}" (${id})`);
  return filed.length > 0 ? `${AFTER_RESTART} You have already filed ${filed.join(', ')}.` : AFTER_RESTART;
}

async function goWith(place: Place, agent: AgentName, model: string | null): ReturnType<typeof takeTurn> {
  const { world, store, id, signal, onSteerable } = place;
  const [{ parts, projectId }, turn] = [world, turnIn(place)];
  const prompt = [...(turn.attempts > 1 ? [afterRestart(place)] : []), ...turn.inputs.map(promptOf)].join('\n\n');
  const run = {
    id: turn.id,
    projectId,
    kind: 'conversation',
    program: AGENTS[agent].command,
    agent,
    startedAt: turn.startedAt,
  };
  const over = await takeTurn(parts, {
    ...{ agent, model, projectId, turn, prompt, signal, onSteerable, folder: folderOf(place) },
    sessionId: store.get(id).sessions[agent],
    onSession: (sessionId) => store.change(id, ({ sessions }) => ({ sessions: { ...sessions, [agent]: sessionId } })),
    onTool: () => turnIn(place).boundTo ?? store.changeTurn(id, { boundTo: agent }),
  }).catch((error: unknown) => ({ reply: '', failure: messageOf(error) }));
  parts.journal.append({
    type: 'run',
    run: { ...run, endedAt: Date.now(), exitCode: over.failure ? 1 : 0, signal: null },
  });
  signal.throwIfAborted();
  return over;
}

async function ask(place: Place): Promise<Ended> {
  const { world, store, id, signal } = place;
  const { parts, projectId } = world;
  const { attempts, base } = turnIn(place);
  if (attempts >= CONVERSATION_LIMITS.attempts)
    return { as: 'failed', text: 'The runner kept stopping in the middle of this. Send it again.' };
  await parts.budgets.catchUp(projectId);
  const spent = parts.budgets.spentIn(projectId);
  if (spent)
    return { as: 'failed', text: `No answer, because ${HALT_WORDS[spent]}. Raise it, or wait for the day to turn.` };
  if (base) await sleep(TETHER_MS, undefined, { signal });
  else {
    const tip = await world.tip();
    await world.place(folderOf(place), tip);
    store.changeTurn(id, { base: tip });
  }
  store.changeTurn(id, { attempts: attempts + 1 });

  const { agent: chosen, model } = store.get(id);
  const agents = agentsFor(world, turnIn(place).boundTo ?? chosen);
  const passed: string[] = [];
  for (const agent of agents) {
    const { reply, failure } = await goWith(
      place,
      agent,
      modelFor(agent, agentsFor(world, chosen)[0], model ?? parts.settings.of(projectId).model),
    );
    if (!failure) {
      const instead = passed.length > 0 && `(${passed.join(' ')} ${AGENT_WORDS[agent]} answered instead.)`;
      return { as: 'answered', text: [reply || 'It had nothing to say.', instead].filter(Boolean).join('\n\n') };
    }
    passed.push(`${AGENT_WORDS[agent]} failed: ${failure.replace(/\.?$/, '.')}`);
    if (reply) passed.unshift(`${reply}\n\n`);
    if (reply || turnIn(place).boundTo) break;
  }
  return { as: 'failed', text: passed.join(' ') };
}

/** Returns what to reply, or null for a turn that was cancelled. It rejects when the runner stops. */
export async function runTurn(place: Place): Promise<string | null> {
  const { world, store, id, signal } = place;
  if (!turnIn(place).ended) {
    const ended = await ask(place).catch((error: unknown): Ended => {
      if (signal.aborted && !turnIn(place).ended) throw error;
      return { as: 'failed', text: `No answer: ${messageOf(error)}` };
    });
    store.changeTurn(id, { ended: turnIn(place).ended ?? ended });
  }

  const { id: turnId, base, inputs, ended } = turnIn(place);
  if (!ended || ended.as === 'cancelled') return world.clear(folderOf(place)).then(() => null);
  let { edits: commit, text } = ended;
  if (commit === undefined) {
    commit =
      base &&
      (await editsIn(world, folderOf(place), base).catch((error: unknown) => {
        text += `\n\n(Its edits could not be read, and are lost: ${messageOf(error)})`;
        return null;
      }));
    store.changeTurn(id, { ended: { ...ended, text, edits: commit } });
  }
  const edits = commit && { turnId, commit, by: inputs[0]?.by ?? 'Steward' };
  if (edits) await (ended.as === 'answered' ? accept(world, edits) : keep(world, edits, 'unfinished'));
  // If it cannot be filed now, the world's next look files it.
  await reconcile(world).catch(() => {});
  await world.clear(folderOf(place));
  const kept = world.record.kept.find((one) => one.turnId === turnId);
  return kept ? `${text}\n\n(${describeKept(kept)})` : text;
}
