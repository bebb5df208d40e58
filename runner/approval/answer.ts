/**
 * A person's answer to a permission prompt: one key, or none.
 *
 * - It names one showing of one request. The pane is read again under its lock, and must still show just that.
 * - It is on disk before the key is sent, so a second answer, or the same one after a crash, finds it there and is refused.
 * - The key is the digit of the option that approves once, as read from that same look, or Esc. It is never Enter.
 */
import { setTimeout as sleep } from 'node:timers/promises';
import { openPrompt, PROMPT_IS_GONE, PROMPT_STAYS_ON_HOST, type PromptAnswer, seconds, whyNot } from '@steward/core';
import type { ApprovalReply, ApprovalRequest } from '@steward/protocol';
import { messageOf } from '../host/problem.ts';
import type { Parts } from '../parts.ts';
import { asPerson, type PersonsHand } from '../rounds/hands.ts';
import type { Look } from '../watch/observer.ts';
import { requestIn } from '../watch/prompt.ts';

const CONFIRM = { withinMs: seconds(5), everyMs: 50 };
const IN_COPY_MODE = 'Its pane is in copy mode, where a key would be lost. Leave that in the terminal, and try again.';
const NOT_SENT = 'tmux did not say that it took the key, and Steward sends no second one. Use the terminal.';

const refused = (refusal: string): ApprovalReply => ({ ask: 'answer_prompt', refusal, confirmed: false });

/** Null when the answer may be given to what this look shows. */
function objection(parts: Parts, hand: PersonsHand, request: ApprovalRequest, look: Look | null): string | null {
  const incident = parts.incidents.live(request.taskId);
  const prompt = openPrompt(incident);
  if (!incident || prompt?.id !== request.promptId || incident.round !== hand.session.round) return PROMPT_IS_GONE;
  if (!parts.settings.of(incident.projectId).shipContent) return PROMPT_STAYS_ON_HOST;
  const why = whyNot(request.choice, prompt);
  if (why) return why;
  if (!look || requestIn(look)?.digest !== prompt.digest) return PROMPT_IS_GONE;
  const { holder } = hand.session;
  if (holder && holder.by !== request.by) return `${holder.by} has control of its terminal, so nothing was sent.`;
  return look.pane?.inMode ? IN_COPY_MODE : null;
}

/** The incident may have ended by now, because of this very answer. False when another prompt has taken its place. */
function record({ incidents, journal }: Parts, { taskId, promptId }: ApprovalRequest, answer: PromptAnswer): boolean {
  const incident = journal.state.incidentsOf(taskId).find(({ prompt }) => prompt?.id === promptId);
  if (!incident?.prompt) return false;
  incidents.amend(incident.id, { prompt: { ...incident.prompt, answer } });
  return true;
}

async function goesAway(hand: PersonsHand, digest: string): Promise<boolean> {
  for (const deadline = Date.now() + CONFIRM.withinMs; Date.now() < deadline; await sleep(CONFIRM.everyMs)) {
    const look = await hand.look();
    if (look ? requestIn(look)?.digest !== digest : !hand.session.isLive) return true;
  }
  return false;
}

async function answer(parts: Parts, request: ApprovalRequest): Promise<ApprovalReply> {
  const { taskId, choice, by } = request;
  const hand = asPerson(parts, taskId, by);
  if ('refusal' in hand) return refused(hand.refusal);
  const first = await hand.look();
  const seen = first && requestIn(first);
  let why = objection(parts, hand, request, first);
  if (why || !seen?.keys) return refused(why ?? PROMPT_IS_GONE);

  const attempt: PromptAnswer = { choice, by, at: Date.now(), result: 'attempted' };
  // The digest covers the keys, so they hold for the second look too.
  const wasSent = await hand.pressIf(seen.keys[choice], (look) => {
    why = objection(parts, hand, request, look);
    return why === null && record(parts, request, attempt);
  });
  if (why) return refused(why);
  if (!wasSent) {
    // tmux may have timed out after it took the key, so the attempt is not given back.
    record(parts, request, { ...attempt, result: 'unconfirmed' });
    return refused(NOT_SENT);
  }
  const confirmed = await goesAway(hand, seen.digest);
  record(parts, request, { ...attempt, result: confirmed ? 'taken' : 'unconfirmed' });
  return { ask: 'answer_prompt', refusal: null, confirmed };
}

export function answerPrompt(parts: Parts, request: ApprovalRequest): Promise<ApprovalReply> {
  return answer(parts, request).catch((error: unknown) => {
    parts.log.error({ cause: messageOf(error) }, 'could not answer a permission prompt');
    return refused('The runner failed while answering, and does not retry. Look at the terminal.');
  });
}
