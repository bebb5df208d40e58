import { expect, test } from 'vitest';
import { refusalOf } from './capability.ts';
import { DEFAULT_RUN_LIMITS } from './contract.ts';

const SCRIPT = { argv: ['./make.sh'] };
const contract = ({ judge, ...limits }) => ({
  limits: { ...DEFAULT_RUN_LIMITS, ...limits },
  reviews: judge ? [{ name: 'judge', agent: judge }] : [],
});

test.each([
  [SCRIPT, { runUsd: 5 }, {}, 'reports no cost'],
  [SCRIPT, { runTokens: 5 }, {}, 'reports no tokens'],
  ['claude', { runUsd: 5 }, { unpriced: ['x-1'] }, 'x-1 has no price, so limits.runUsd'],
  ['claude', {}, { unpriced: ['x-1'], ceiling: { microUsd: 1, tokens: null } }, 'so the daily ceiling'],
  ['codex', { judge: 'codex' }, {}, 'Give it to claude or glm'],
  [{ argv: ['/opt/bin/claude', '-p'] }, { judge: 'claude' }, {}, 'own model family'],
  ['codex', {}, { missing: ['codex'] }, '`codex` cannot be found'],
])('%j is refused %j', (maker, terms, facts, words) => {
  expect(refusalOf(contract(terms), maker, facts)).toContain(words);
});

test.each([
  [SCRIPT, { minutes: 5, judge: 'claude' }, {}],
  ['claude', { runTokens: 5, judge: 'glm' }, { unpriced: ['x-1'] }],
])('%j may have %j', (maker, terms, facts) => {
  expect(refusalOf(contract(terms), maker, facts)).toBeNull();
});
