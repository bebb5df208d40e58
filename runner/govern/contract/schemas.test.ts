import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { canMove, LOOP_STATUSES } from '@steward/core';
import { JSON_SCHEMAS } from '@steward/protocol';
import { Ajv } from 'ajv';
import addFormats from 'ajv-formats';
import { parse as parseToml } from 'smol-toml';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { BASE, gateOf, stoppedAs, verificationOf } from '../../../packages/core/proof.fixture.ts';
import { Store } from '../loop/store.ts';
import { orNull } from '../verify/paths.ts';
import { EXAMPLE, repositoryWith } from './contract.fixture.ts';
import { parseContract } from './index.ts';

const FOLDER = new URL('../../../schemas/', import.meta.url);
const published = (file) => JSON.parse(readFileSync(new URL(file, FOLDER), 'utf8'));

test('the published schemas are current; if not, `npm run schemas` writes them again', () => {
  expect(Object.fromEntries(readdirSync(FOLDER).map((file) => [file, published(file)]))).toEqual(
    Object.fromEntries(Object.entries(JSON_SCHEMAS).map(([name, make]) => [`${name}.schema.json`, make()])),
  );
});

function validator() {
  const ajv = addFormats(new Ajv({ strictTypes: false, strictTuples: false }));
  for (const name of Object.keys(JSON_SCHEMAS)) ajv.addSchema(published(`${name}.schema.json`), name);
  return (name, value) => ajv.validate(name, value);
}

test('the contract’s schema accepts and refuses what Steward does', () => {
  const isValid = validator();
  const acceptsBoth = ([from, to]) => {
    const text = EXAMPLE.replace(from, to);
    return [isValid('loop-contract', parse(text)), orNull(() => parseContract('c', Buffer.from(text))) !== null];
  };
  const good = [
    ['', ''],
    ['maker: claude', 'maker: { argv: [sleep, 5, true] }'],
    ['rubric: ...', 'rubricFile: a.md'],
    ['name: judge, agent: codex, rubric: ...', 'procedure: security'],
    [/^ack.*/m, 'ack:'],
  ];
  const bad = [
    ['gates', 'gate'],
    ['[npm, test]', 'npm test'],
    ['[npm, test]', '[]'],
    ['runUsd: 5', 'runUsd: 0'],
    [', rubric: ...', ''],
    ['rubric: ...', 'procedure: security'],
    ['ack: never', 'ack: always'],
    ['version: 1', ''],
  ];
  expect(good.map(acceptsBoth)).toEqual(good.map(() => [true, true]));
  expect(bad.map(acceptsBoth)).toEqual(bad.map(() => [false, false]));
});

test('the files that a run saves fit their schemas, and damaged ones do not', () => {
  const { proof, loop } = stoppedAs('breaker', 'iterations', verificationOf([gateOf('test', 'failed')]));
  const { cwd } = repositoryWith({});
  const state = {
    ...{ version: 1, id: 'run1', status: 'halted', resumeAt: 'ready', startedAt: proof.at, goal: 'Go' },
    ...{ maker: { argv: ['./agent'] }, contractHash: proof.contractHash, from: { commit: BASE }, base: BASE },
    ...{ branch: 'steward/run1', worktree: cwd, limits: loop.limits, iterations: loop.iterations, grantedAfter: 0 },
    ...{ attempts: 1, workedMs: 5, calls: 1 },
    spend: { totalTokens: 0, costMicroUsd: null, pricedMicroUsd: 0, apiEquivalent: false },
  };
  new Store(cwd).save({ state, last: null, proof });
  const saved = (file) => readFileSync(join(cwd, 'current', file), 'utf8');
  const [savedState, savedProof] = [parseToml(saved('state.toml')), JSON.parse(saved('stop_proof.json'))];

  const isValid = validator();
  expect([isValid('state', savedState), isValid('stop-proof', savedProof)]).toEqual([true, true]);
  expect(isValid('state', { ...savedState, status: 'done' })).toBe(false);
  for (const damage of [{ outcome: 'done' }, { base: 'main' }, { at: 5 }, { cost: { label: 'guess' } }])
    expect(isValid('stop-proof', { ...savedProof, ...damage })).toBe(false);
});

test('the published status machine is the one that a run keeps to', () => {
  const isValid = validator();
  const changes = LOOP_STATUSES.flatMap((from) =>
    LOOP_STATUSES.filter((to) => to !== from).map((to) => ({ from, to })),
  );
  const allowed = changes.filter((change) => isValid('state#/definitions/statusChange', change));
  expect(allowed).toEqual(changes.filter(({ from, to }) => canMove(from, to)));
  expect(allowed).toContainEqual({ from: 'verifying', to: 'awaiting_ack' });
});
