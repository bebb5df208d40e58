/** Notices a round's permission prompts, and tells one from the next. It only reads: `approval/` is what answers. */
import { createHash, randomUUID } from 'node:crypto';
import { AGENTS, type Request } from '@steward/agents';
import {
  CARRY_ON,
  couldMislead,
  type Decision,
  type Doubt,
  type Instant,
  openPrompt,
  type PaneFacts,
  type Prompt,
  REQUEST_CHARS,
  type Sight,
  seconds,
  spellOutHidden,
  type Task,
} from '@steward/core';
import type { Parts } from '../parts.ts';
import type { Look } from './observer.ts';
import { redactScreen } from './redact-capture.ts';

/** A prompt is drawn in steps, and its records can lag it. */
const STEADY_MS = seconds(1.5);
/** A prompt that never holds still is told of all the same, without its request. */
const PATIENCE_MS = seconds(6);
/** Rows are taken to wrap at the widest of them, since a side panel narrows the pane, but not below this. */
const NARROWEST = 80;

type Seen = Request & { digest: string; width: number };

/** Null unless the look is of a permission prompt. */
export function requestIn({ reading, capture, pane }: Look): Seen | null {
  if (reading.state !== 'permission_prompt' || !pane) return null;
  const request = AGENTS[capture.agent].request(capture);
  const { text, doubts, keys, occasion } = request;
  const facts = [pane.serverPid, pane.pid, occasion, keys && [text, doubts, keys]];
  const digest = createHash('sha256').update(JSON.stringify(facts)).digest('base64url');
  return { ...request, digest, width: pane.width };
}

/** A secret can run over several rows, so the bar that Claude Code draws before each is left out while looking. */
function masked(text: string, width: number): string {
  const screen = text.replace(/^( *)│/gm, '$1 ').replace(/^/gm, ' ');
  const widest = Math.max(...screen.split('\n').map(({ length }) => length));
  const pane = { width: Math.min(width, Math.max(widest, NARROWEST)) } as PaneFacts;
  const safe = redactScreen({ screen, pane });
  return safe === screen ? text : safe.replace(/^ /gm, '');
}

export function promptOf({ text, doubts, digest, width }: Seen): Prompt {
  const safe = masked(text, width);
  const shown = [...spellOutHidden(safe)];
  const found: [Doubt, boolean][] = [
    ['cut', shown.length > REQUEST_CHARS / 2],
    ['masked', safe !== text],
    ['misleading', couldMislead(text)],
  ];
  const own = doubts.includes('unrecognised') ? [] : found.flatMap(([doubt, holds]) => (holds ? [doubt] : []));
  return {
    ...{ id: randomUUID(), digest, answer: null },
    // Half the limit, since a character can count for two.
    text: shown.slice(0, REQUEST_CHARS / 2).join(''),
    doubts: [...new Set([...doubts, ...own])],
  };
}

export class Prompts {
  private sighting: { digest: string; since: Instant } | null = null;

  constructor(private readonly parts: Parts) {}

  /** Puts a prompt that is new into the decision to escalate, once it has held still. Call it for every look. */
  attach(task: Task, decision: Decision, look: Look, { pulse }: Sight): Decision {
    const { incidents, settings } = this.parts;
    const seen = settings.of(task.projectId).shipContent ? requestIn(look) : null;
    const incident = incidents.live(task.id);
    if (incident?.prompt?.text && !settings.of(task.projectId).shipContent) {
      incidents.amend(incident.id, { prompt: { ...incident.prompt, text: null } });
    }
    if (seen?.digest !== this.sighting?.digest) this.sighting = seen && { digest: seen.digest, since: Date.now() };
    if (!seen || !this.sighting || decision.verdict !== 'escalate') return decision;

    const known = openPrompt(incident);
    const isKnown = known?.digest === seen.digest && known.text !== null;
    if (isKnown && known.answer?.result !== 'taken') return decision;
    // This look may be from before an answer that has been taken since. Then the next one starts the count again.
    if (isKnown && known.answer && this.sighting.since <= known.answer.at) this.sighting.since = Date.now();
    if (Date.now() - this.sighting.since < STEADY_MS) return pulse.steadyMs < PATIENCE_MS ? CARRY_ON : decision;
    return { ...decision, trouble: { ...decision.trouble, prompt: promptOf(seen) } };
  }
}
