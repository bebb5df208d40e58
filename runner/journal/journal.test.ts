import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder } from '../../packages/db/scratch.fixture.ts';
import { Journal } from './journal.ts';

const handled = (number) => ({ type: 'command_handled', commandId: `c${number}`, refusal: null });

function journalWith(count) {
  const path = join(scratchFolder(), 'journal.jsonl');
  const journal = new Journal(path);
  journal.append(...Array.from({ length: count }, (_, index) => handled(index + 1)));
  return { path, journal };
}

test('a torn last line is dropped, and the journal goes on', () => {
  const { path, journal } = journalWith(2);
  appendFileSync(path, '{"seq":3,"at":"20');
  new Journal(path).append(handled(9));
  const reopened = new Journal(path);
  expect([reopened.id, [...reopened.state.commands.keys()]]).toEqual([journal.id, ['c1', 'c2', 'c9']]);
});

test.each([
  ['a damaged line', (text) => text.replace('"seq":1', '"seq":'), 'Line 2'],
  ['a newer version', (text) => text.replace('"version":1', '"version":2'), 'Line 1'],
  ['an emptied file', () => '', 'Line 1'],
])('%s stops the runner, and is left as it is', (_, damage, where) => {
  const { path } = journalWith(2);
  const damaged = damage(readFileSync(path, 'utf8'));
  writeFileSync(path, damaged);
  expect(() => new Journal(path)).toThrow(where);
  expect(readFileSync(path, 'utf8')).toBe(damaged);
});

test('compaction keeps the state and every entry that is not acknowledged', () => {
  const { path, journal } = journalWith(600);
  journal.acknowledge(598);
  expect(readFileSync(path, 'utf8').trim().split('\n')).toHaveLength(3);
  const reopened = new Journal(path);
  expect(reopened.state.commands.size).toBe(600);
  expect(reopened.after(598).map(({ seq }) => seq)).toEqual([599, 600]);
  expect([reopened.after(597), reopened.after(600), reopened.after(601)]).toEqual([null, [], null]);
});

test('a journal that lost entries which were applied is not continued, even once it has as many again', () => {
  const { path } = journalWith(3);
  writeFileSync(path, readFileSync(path).subarray(0, -10));
  const torn = new Journal(path);
  torn.append(handled(8), handled(9));
  expect([torn.resumeFrom(3), torn.resumeFrom(3)]).toEqual([null, null]);
  torn.acknowledge(4);
  expect(torn.resumeFrom(4)).toBe(4);

  const whole = new Journal(path);
  whole.append(handled(10));
  expect([whole.resumeFrom(4), whole.resumeFrom(5)]).toEqual([4, 5]);
});
