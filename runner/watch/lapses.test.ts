import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { seconds } from '@steward/core';
import { expect, onTestFinished, test } from 'vitest';
import { Journal } from '../journal/journal.ts';
import { Lapses } from './lapses.ts';

const START = Date.parse('2026-06-01T00:00Z');
const at = (second) => START + seconds(second);

/** Its times are seconds since the first start. */
function makeHost() {
  const folder = mkdtempSync(join(tmpdir(), 'steward-lapses-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const journal = () => new Journal(join(folder, 'journal.jsonl'));
  const host = {
    start(second) {
      host.lapses = new Lapses(journal(), join(folder, 'heartbeat'), at(second));
    },
    run(from, to, { tmuxAnswers = true } = {}) {
      for (let second = from; second <= to; second++) {
        host.lapses.beat(at(second));
        if (!tmuxAnswers && second > from && (second - from) % 5 === 0)
          host.lapses.unanswered(at(second - 5), at(second));
      }
    },
    entries: () => journal().seq,
    recorded: () =>
      journal()
        .state.toStored()
        .lapses.map(({ cause, from, to }) => `${cause} ${(from - START) / 1000}-${(to - START) / 1000}`),
  };
  host.start(0);
  return host;
}

test('a runner that watches writes nothing in its journal', () => {
  const host = makeHost();
  host.run(1, 600);
  host.run(610, 620);
  expect(host.entries()).toBe(0);
});

test('a stop is exact, and a kill is known to within five seconds', () => {
  const host = makeHost();
  host.run(1, 12);
  host.lapses.settle(at(13));
  host.start(100);
  host.run(101, 118);
  host.start(4000);
  expect(host.recorded()).toEqual(['not_running 13-100', 'not_running 115-4000']);
});

test('a sleep is recorded once, even if a digest asks before the next beat', () => {
  const host = makeHost();
  host.run(1, 10);
  host.lapses.settle(at(3600));
  host.run(3601, 3610);
  expect(host.recorded()).toEqual(['asleep 10-3600']);
});

test('a silent tmux is one lapse that grows, and a kill loses little of it', () => {
  const host = makeHost();
  host.run(1, 10);
  host.run(10, 110, { tmuxAnswers: false });
  host.run(111, 200);
  expect(host.recorded()).toEqual(['tmux_silent 10-110']);
  expect(host.entries()).toBeLessThan(6);
  host.run(200, 300, { tmuxAnswers: false });
  host.start(400);
  expect(host.recorded().slice(1)).toEqual([
    expect.stringMatching(/^tmux_silent 200-2[7-9]\d$/),
    'not_running 300-400',
  ]);
});

test('a clock that is set back is no lapse, and hides no later one', () => {
  const host = makeHost();
  host.run(1, 100);
  host.run(20, 30);
  host.start(90);
  expect(host.recorded()).toEqual(['not_running 30-90']);
});
