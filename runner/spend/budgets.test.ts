import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { DEFAULT_SETTINGS, hours, minutes, NO_LIMIT } from '@steward/core';
import { expect, onTestFinished, test } from 'vitest';
import { Journal } from '../journal/journal.ts';
import { SettingsCache } from '../link/settings.ts';
import { countUntil } from '../watch/usage.ts';
import { Budgets } from './budgets.ts';

/** 23:00 on 1 March in Tokyo. */
const EVENING = Date.parse('2026-03-01T14:00:00Z');
const dollars = (usd) => ({ pricedMicroUsd: usd * 1e6, totalTokens: 0 });

function startHost(settings, terms = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'steward-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const host = {
    restart() {
      host.journal = new Journal(join(folder, 'journal.jsonl'));
      host.settings = new SettingsCache(join(folder, 'settings.json'));
      host.budgets = new Budgets(folder, () => host);
    },
    hear(changes) {
      const elsewhere = { day: '2026-03-01', all: dollars(0), projects: [] };
      host.budgets.replace({ zone: 'Asia/Tokyo', ceiling: NO_LIMIT, prices: [], elsewhere, ...terms, ...changes });
    },
    /** A million input tokens of this model cost a dollar. */
    spend(usd, { minute = EVENING, projectId = 'shop', model = 'claude-haiku-4-5' } = {}) {
      const tokens = { input: usd * 1e6, output: 0, cacheRead: 0, cacheWrite5m: 0, cacheWrite1h: 0 };
      const usage = { projectId, subjectId: `run-${projectId}`, round: 0, model, minute, tokens };
      host.journal.append({ type: 'usage', usage: [usage] });
    },
    halt: (now = EVENING) => host.budgets.haltOf('shop', now),
  };
  host.restart();
  host.settings.replace([{ projectId: 'shop', settings: { ...DEFAULT_SETTINGS, ...settings } }]);
  host.hear({});
  return host;
}

test('its own spend counts at once, and a minute that grows counts once', () => {
  const host = startHost({ budgetUsd: 5 });
  for (const usd of [2, 4, 4]) host.spend(usd);
  expect(host.halt()).toBeNull();
  host.spend(1, { minute: EVENING + minutes(1) });
  expect(host.halt()).toBe('budget_spent');
});

test('neither the end of a run, nor compaction, nor a restart refills a budget', () => {
  const host = startHost({ budgetUsd: 5 });
  host.hear({ elsewhere: { day: '2026-03-01', all: dollars(3), projects: [{ projectId: 'shop', ...dollars(3) }] } });
  host.spend(2);
  const run = { id: 'run-shop', projectId: 'shop', kind: 'plan', program: 'claude', agent: 'claude', signal: null };
  host.journal.append(...Array(500).fill({ type: 'run', run: { ...run, startedAt: 1, endedAt: 2, exitCode: 0 } }));
  host.journal.acknowledge(host.journal.seq);
  host.restart();
  expect([host.journal.after(0), host.halt()]).toEqual([null, 'budget_spent']);
});

test('cut off, it starts a new day at its zone’s midnight, and enforces that one too', () => {
  const host = startHost({ budgetUsd: 5 });
  host.hear({ elsewhere: { day: '2026-03-01', all: dollars(9), projects: [{ projectId: 'shop', ...dollars(9) }] } });
  host.spend(9);
  const midnight = EVENING + hours(1);
  expect([host.halt(midnight - 1), host.halt(midnight)]).toEqual(['budget_spent', null]);
  host.spend(5, { minute: midnight });
  expect(host.halt(midnight)).toBe('budget_spent');
});

test('the ceiling counts every project, here and elsewhere', () => {
  const host = startHost({}, { ceiling: { microUsd: 5e6, tokens: null } });
  host.spend(3, { projectId: 'blog' });
  expect(host.halt()).toBeNull();
  host.hear({ elsewhere: { day: '2026-03-01', all: dollars(2), projects: [] } });
  expect(host.halt()).toBe('ceiling_spent');
});

test('an unpriced model counts against dollars once it has a price, and against tokens always', () => {
  const [inDollars, inTokens] = [startHost({ budgetUsd: 5 }), startHost({ budgetTokens: 5e6 })];
  for (const host of [inDollars, inTokens]) host.spend(5, { model: 'mystery' });
  expect([inDollars.halt(), inTokens.halt()]).toEqual([null, 'budget_spent']);
  const rates = { input: 1e6, output: 0, cacheRead: 0, cacheWrite5m: 0, cacheWrite1h: 0 };
  inDollars.hear({ prices: [{ model: 'mystery', rates }] });
  inDollars.restart();
  expect(inDollars.halt()).toBe('budget_spent');
});

test('a pause halts new work, and no nudge', () => {
  const host = startHost({ paused: true });
  expect([host.halt(), host.budgets.spentIn('shop')]).toEqual(['paused', null]);
});

test('a conversation that passes from a slot to its adopter, or to the next round, is counted by one at a time', () => {
  const adopted = { id: 'a', rounds: [{ slotId: 's', startedAt: 100, ending: { at: 200 } }] };
  const retried = { id: 'b', rounds: [{ startedAt: 10, ending: { at: 20 } }, { startedAt: 30 }] };
  const until = (subjectId, round, since) => countUntil([adopted, retried], { subjectId, round }, since);
  expect([until('s', 0, 0), until('a', 1, 100), until('s', 0, 200)]).toEqual([100, 200, Infinity]);
  expect([until('b', 1, 10), until('b', 2, 30)]).toEqual([30, Infinity]);
});
