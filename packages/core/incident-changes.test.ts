import { expect, test } from 'vitest';
import { escalate, troubleOf, wait } from './decision.ts';
import { denialIn, openPrompt } from './prompt.ts';
import { WatchedRound } from './round.fixture.ts';
import { hours, seconds } from './time.ts';

const PROMPT = troubleOf('permission_prompt', 'permission_prompt');
const promptNamed = (id) => escalate({ ...PROMPT, prompt: { id, digest: id, text: 'ls', doubts: [], answer: null } });

test('a reset time read from the banner gives way to its exact second, and to nothing else', () => {
  const round = new WatchedRound();
  const resetAfter = (ms) =>
    round.record(escalate({ ...troubleOf('quota', 'usage_limit'), resetsAt: hours(2) + ms })).subject.incident.resetsAt;
  const seen = [0, hours(1), seconds(41), 0, seconds(50)].map((ms) => resetAfter(ms) - hours(2));
  expect([seen, round.told.length]).toEqual([[0, 0, seconds(41), seconds(41), seconds(41)], 1]);
});

test('each prompt is told once, and none is the open one again after other trouble', () => {
  const round = new WatchedRound().record(promptNamed('first')).record(escalate(PROMPT)).record(promptNamed('second'));
  expect([openPrompt(round.subject.incident).id, round.told.length]).toEqual(['second', 2]);
  round.record(wait(troubleOf('silent', 'interrupted'))).record(escalate(PROMPT));
  expect(openPrompt(round.subject.incident)).toBeNull();
});

test('a Deny keeps its card waiting although the records lag, and lets go when the work goes on', () => {
  function denied() {
    const round = new WatchedRound().record(promptNamed('only'));
    round.subject.incident.prompt.answer = { choice: 'deny', by: 'Ann', at: round.now, result: 'taken' };
    return round;
  }
  const round = denied().moves().shows('idle').endsTurn('interrupted');
  round.shows('interrupted', { movedAt: round.now + 1 });
  expect(denialIn(round.subject.incident)).toMatchObject({ by: 'Ann' });
  expect(round.moves().subject.incident).toBeNull();
  expect(denied().moves().after(seconds(10)).subject.incident).toBeNull();
});
