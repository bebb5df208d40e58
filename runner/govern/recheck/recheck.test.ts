import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { proofOf } from '@steward/core';
import { stopProof } from '@steward/protocol';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { pinContract } from '../contract/index.ts';
import { FIX, startGoverning } from '../loop/loop.fixture.ts';
import { makeWork, sh, writeFiles } from '../verify/verify.fixture.ts';
import { recheckProof } from './index.ts';

const CLI = fileURLToPath(new URL('../../../dist/cli.js', import.meta.url));
const CONTRACT = {
  gates: [sh('test', 'touch $HOME/ran; $TOOL true && grep -q 42 answer')],
  reviews: [{ name: 'judge', agent: 'codex', rubric: 'Be fair' }],
  forbiddenPaths: ['ci'],
};
const PROVEN = { outcome: 'proven', reason: 'gates_passed' };

async function makeProven(contract = CONTRACT) {
  const work = await makeWork(contract, { answer: '0', 'a.test.js': '' });
  const askReview = async ({ name, agent }) => ({ name, agent, status: 'approved', reason: 'Fine.' });
  async function prove(stop = PROVEN, { pinned = work.job.pinned, base = work.base } = {}) {
    const last = await work.verify({ askReview, pinned, base, worktree: null });
    return z.encode(
      stopProof,
      proofOf(stop, { at: 0, contract: pinned, maker: 'claude', base, last, iterations: 1, spend: null }),
    );
  }
  const home = join(work.root, 'steward');
  async function recheck(proof, more = {}) {
    const source = { name: 'proof.json', text: typeof proof === 'string' ? proof : JSON.stringify(proof) };
    const found = await recheckProof({
      source,
      cwd: work.worktree,
      home,
      env: work.env,
      signal: work.job.signal,
      ...more,
    });
    const faults = found.checks.filter(({ status }) => status === 'failed').map(({ detail }) => detail);
    return { ...found, said: `${found.exitCode} ${found.result} ${faults.join(' ')}`.trim() };
  }
  /** A proof made over for HEAD, as a forger would. */
  const movedToHead = (proof) => ({
    ...proof,
    candidate: work.run('git rev-parse HEAD'),
    tree: work.run('git rev-parse HEAD:'),
  });
  work.commit('echo 42 > answer');
  return { ...work, home, prove, recheck, movedToHead, proof: await prove() };
}

test('a true proof holds, and one that is edited is refuted before anything is run', async () => {
  const { proof, recheck, run, env, base } = await makeProven();
  expect(await recheck(proof, { commit: 'HEAD', base: 'main' })).toMatchObject({ said: '0 holds', isCurrent: true });
  run('rm $HOME/ran');

  const [gate] = proof.gates;
  for (const [forgery, fault] of [
    [{ tree: run(`git rev-parse ${base}:`) }, 'The candidate’s tree is'],
    [{ base: proof.candidate, candidate: base }, 'does not descend'],
    [{ contractHash: '0'.repeat(64) }, 'loop-contract.yaml at the base has the hash'],
    [{ contractHash: null }, 'names no contract'],
    [{ candidate: null, tree: null }, 'names no candidate'],
    [{ reason: 'iterations' }, 'never has the reason'],
    [{ gates: [] }, 'lists no gate'],
    [{ gates: [{ ...gate, exitCode: 1 }] }, 'without an exit code of 0'],
    [{ gates: [{ ...gate, status: 'failed' }] }, 'did not pass'],
    [{ gates: [{ ...gate, command: 'true' }] }, 'no gate test that runs true'],
    [{ verdicts: [] }, 'no verdict from codex'],
    [{ verdicts: [{ ...proof.verdicts[0], status: 'vetoed' }] }, 'did not approve'],
    [{ testsEdited: true }, 'testsEdited disagrees'],
    [{ cost: { label: 'none', microUsd: 0, tokens: null } }, 'cost disagrees'],
  ]) {
    expect((await recheck({ ...proof, ...forgery })).said).toMatch(new RegExp(`^2 refuted .*${fault}`));
  }
  expect(existsSync(join(env.HOME, 'ran'))).toBe(false);

  await expect(recheck({ ...proof, candidate: 'f'.repeat(40) })).rejects.toThrow(
    'candidate ffffffffff is not a commit',
  );
  await expect(recheck('{')).rejects.toThrow('proof.json is not JSON');
  await expect(recheck({ ...proof, gates: undefined })).rejects.toThrow('not a stop_proof: gates is missing');
  await expect(recheck({ ...proof, version: 2 })).rejects.toThrow('from a newer Steward');
});

test('a proof that is stale, or is moved to other work, is caught by the repository', async () => {
  const { proof, prove, recheck, commit, movedToHead, env, base, worktree } = await makeProven();
  expect((await recheck(proof, { env: { ...env, TOOL: 'no-such-tool' } })).said).toBe('1 unknown');

  commit('echo 41 > answer');
  expect((await recheck(proof, { commit: 'HEAD' })).said).toMatch(/^2 refuted The proof is stale/);
  const options = { input: JSON.stringify(movedToHead(proof)), cwd: worktree, env, extendEnv: false, reject: false };
  expect(await execa(process.execPath, [CLI, 'govern', 'verify', '-'], options)).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('Running gate test'),
    stdout: expect.stringMatching(
      /✗ Gate test +Failed \(exit 1\), and the proof says passed\.\n.*The proof does not hold\.$/s,
    ),
  });
  expect((await recheck(await prove({ outcome: 'breaker', reason: 'iterations' }))).said).toBe('3 holds');

  commit('echo 42 > answer; echo > a.test.js');
  expect((await recheck(movedToHead(proof))).said).toBe('2 refuted The commits say a.test.js, and the proof does not.');
  const own = commit('touch ci; : > a.test.js');
  expect((await recheck(movedToHead(proof))).said).toBe('4 refuted Forbidden path touched: ci.');
  expect((await recheck({ ...movedToHead(proof), base: own }, { base })).said).toMatch(/^2 refuted \w+ is not in /);
});

test('a card’s proof is found by its id, and a contract that runner.yaml holds is found there or in a file', async () => {
  const work = await makeProven();
  const { recheck, home, worktree, root } = work;
  const pinned = pinContract(work.job.pinned.contract);
  const base = work.commit('mv loop-contract.yaml ../contract.yaml');
  const proof = await work.prove(PROVEN, { pinned, base });
  await expect(recheck(proof)).rejects.toThrow('name that with --contract');
  expect((await recheck(proof, { contractFile: join(root, 'contract.yaml') })).said).toBe('0 holds');

  const checkout = { project: 'shop', path: worktree, baseBranch: 'main', contract: { version: 1, ...CONTRACT } };
  const configure = (one) => writeFiles(home, { 'runner.yaml': JSON.stringify({ version: 1, checkouts: [one] }) });
  configure(checkout);
  work.write({ 'stop_proof.json': JSON.stringify(proof) });
  const bare = join(home, 'runner/repositories/shop.git');
  work.commit();
  work.run(`git init -q --bare ${bare}; git push -q ${bare} HEAD:refs/steward/tasks/card42`);
  expect(await recheck('', { source: { taskId: 'card4' } })).toMatchObject({ said: '0 holds', isCurrent: false });
  await expect(recheck('', { source: { taskId: 'other' } })).rejects.toThrow('neither a file nor a card');

  configure({ ...checkout, contract: { ...checkout.contract, forbiddenPaths: [] } });
  expect((await recheck(proof)).said).toMatch(/^2 refuted runner.yaml has the hash/);
});

test('with no proof named, it is the last run’s', async () => {
  const { path: cwd, sandbox, run } = await startGoverning({ maker: { argv: ['sh', '-c', FIX] } });
  const { env } = sandbox;
  const request = { source: 'last_run', cwd, home: env.STEWARD_HOME, env, signal: new AbortController().signal };
  await expect(recheckProof(request)).rejects.toThrow('Name a stop_proof.json');
  await run();
  expect(await recheckProof(request)).toMatchObject({ exitCode: 0, isCurrent: true });
});
