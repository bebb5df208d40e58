import { statusOf } from '@steward/core';
import { ask, fail, finish, hang, hold, say } from '@steward/testkit';
import { expect, test } from 'vitest';
import { FIELDS } from '../../packages/core/round.fixture.ts';
import { startHost } from '../runner.fixture.ts';

test('a note waits for the turn to end, never passes for an answer, and is heard before the work is handed in', async () => {
  const { control, run } = await startHost();
  const [firstTurn, handIn] = [hold(say('That is a start.')), hold(finish('Done.'))];
  const card = await run('Take notes', [
    firstTurn,
    ask('Which colour?'),
    say('Asked.'),
    handIn,
    finish('Done, in blue.'),
  ]);
  const note = async (text) => expect(await control.command(card.id, { verb: 'note', text })).toBeNull();

  await card.untilRequests(1);
  await note('Keep it small');
  expect(card.task().notesHeard).toBe(0);
  firstTurn.release();
  await card.until('waiting');
  expect(card.talk.prompts.slice(1)).toEqual(['A note from Owner: "Keep it small"']);

  await card.untilShown('Asked.');
  await note('Not red');
  await control.command(card.id, { verb: 'answer', round: 1, question: 1, text: 'Any' });
  await card.untilRequests(4);
  handIn.release();
  await card.until('review');
  expect(card.talk.prompts.slice(2)).toEqual(['The answer to your question is: "Any"']);
  expect(card.talk.toolResults[1]).toMatch(/^A note from Owner:\n\nNot red\n\n.*call finish again/);
  expect([card.round().candidate.summary, card.task().notesHeard]).toEqual(['Done, in blue.', 2]);
});

test('a proposal runs once it is confirmed, and a pause holds back only new rounds', async () => {
  const { control, model, run } = await startHost();
  const error = hold(fail(500));
  const early = await run('Began early', [error, hang()]);
  await early.untilRequests(1);
  control.set({ paused: true });

  const talk = model.conversation('Tidy the docs').script(hang(), hang());
  const propose = (id) =>
    control.command(id, { verb: 'propose', number: 2, fields: { ...FIELDS, title: talk.marker } });
  const status = (id) => statusOf(control.tasks.get(id));
  await propose('wanted');
  await propose('unwanted');
  expect([status('wanted'), status('unwanted')]).toEqual(['proposed', 'proposed']);
  await control.command('unwanted', { verb: 'reject', note: 'Not now' });
  expect(control.tasks.get('unwanted').closed).toMatchObject({ as: 'rejected', note: 'Not now' });
  expect(await control.command('unwanted', { verb: 'confirm' })).toBe(
    'This card is cancelled, so it cannot be confirmed.',
  );
  await control.command('wanted', { verb: 'confirm' });

  error.release();
  await expect.poll(() => early.incidents()[0]?.actions[0]).toMatchObject({ action: 'nudge', result: 'succeeded' });
  expect(status('wanted')).toBe('queued');
  control.set({ paused: false });
  await expect.poll(() => talk.prompts).toHaveLength(1);

  await control.command('wanted', { verb: 'stop' });
  await control.command('wanted', { verb: 'retry', round: 1, note: 'Start with the README' });
  await expect.poll(() => talk.prompts.at(-1)).toContain('A note from Owner:\n\nStart with the README');
  await expect.poll(() => control.tasks.get('wanted').notesHeard).toBe(1);
});
