import { expect, test } from 'vitest';
import { pinLoop } from '../govern/card-loop.ts';
import { newTask } from '../round.fixture.ts';
import { DEFAULT_SETTINGS } from '../settings.ts';
import { changeRound, fallBack, requestRound, startRound } from '../task-changes.ts';
import { agentsAfterLive, agentsForNext } from './providers.ts';

const ORDER = { agents: ['codex', 'claude', 'glm'], fallback: true };
const nextFor = (task, order = ORDER) => agentsForNext(task, order, 'claude');

function working(task) {
  const started = startRound(task, DEFAULT_SETTINGS, 0, { agent: nextFor(task)[0] });
  return changeRound(started, started.rounds.length, 'noted', { at: 0, by: null }, () => ({
    phase: 'working',
    sessionId: 's',
  }));
}
const fallenBack = (task) => fallBack(task, task.rounds.length, 'Down', 0);
const retried = (task) => requestRound(task, { cause: 'retry', by: 'Owner', at: 0, feedback: null });

test('the order decides, after the card’s own choice and its preference', () => {
  expect(agentsForNext(newTask(), undefined, 'glm')).toEqual(['glm']);
  expect(nextFor(newTask())).toEqual(['codex', 'claude', 'glm']);
  expect(nextFor(newTask(), { ...ORDER, fallback: false })).toEqual(['codex']);
  expect(nextFor({ ...newTask(), preferredAgent: 'glm' })).toEqual(['glm', 'codex', 'claude']);
  expect(nextFor(newTask('t1', { agent: 'claude' }))).toEqual(['claude']);
});

test('each provider is tried once, and the last keeps the card', () => {
  const second = working(fallenBack(working(newTask())));
  expect(agentsAfterLive(second, ORDER)).toEqual(['glm']);
  const third = working(fallenBack(second));
  expect([third.rounds.map(({ agent }) => agent), agentsAfterLive(third, ORDER)]).toEqual([ORDER.agents, []]);
});

test('work that may have begun stays with its agent through later rounds', () => {
  const again = retried(working(fallenBack(working(newTask()))));
  expect([nextFor(again), agentsAfterLive(working(again), ORDER)]).toEqual([['claude'], []]);
});

test('a card never falls back to its contract’s judge', () => {
  const reviews = [
    { name: 'judge', agent: 'claude' },
    { name: 'security', procedure: 'security' },
  ];
  const loop = pinLoop(null, { contract: { gates: [], reviews }, hash: 'one' }, 'base');
  const first = working({ ...newTask(), loop });
  expect([agentsAfterLive(first, ORDER), nextFor(fallenBack(first))]).toEqual([['glm'], ['glm']]);
});
