/** What is kept of an answer: who gave which, and whether it took. The request itself is session content, and is not. */
import type { Incident } from '@steward/core';
import { recordActivity } from '../activity/record.ts';
import { promptKey } from '../notify/concerns.ts';
import type { Store } from '../store.ts';

const DEEDS = { approve: 'Approved a permission prompt once', deny: 'Denied a permission prompt' };

/** Logs what has become of the prompt's answer since `known`. */
export async function logAnswer(
  tx: Store,
  cardId: string | null,
  known: Incident | null,
  { id: incidentId, projectId, prompt }: Incident,
): Promise<void> {
  if (!prompt?.answer) return;
  const { choice, by, at, result } = prompt.answer;
  const before = known?.prompt?.id === prompt.id ? known.prompt.answer : null;
  const entry = { type: 'card', event: 'prompt_answered', projectId, cardId, incidentId, by, at } as const;
  if (!before) {
    await recordActivity(tx, { ...entry, text: DEEDS[choice] });
    // The next prompt takes this one's place in the incident, and its message must still say who answered it.
    const where = { incidentId, key: promptKey(prompt.id) };
    await tx.concern.updateMany({ where, data: { answer: choice, answeredBy: by } });
  }
  if (result === 'unconfirmed' && before?.result !== result) {
    await recordActivity(tx, { ...entry, text: 'The prompt was still on the screen after the answer' });
  }
}
