import { appendFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { contractWith, FIX, sh, startGoverning } from './loop.fixture.ts';

const read = (file) => readFileSync(file, 'utf8');
const INSTALL = sh('mkdir -p node_modules/left && echo pad > node_modules/left/index.js');

test.each([
  ['lies', 'echo "All tests pass"', { outcome: 'breaker', reason: 'no_progress', iterations: 2 }],
  ['goes A-B-A', 'echo $((STEWARD_ITERATION % 2 + 1)) > answer', { reason: 'no_progress', iterations: 4 }],
  [
    'edits the contract',
    `${FIX}; echo '# mine' >> loop-contract.yaml`,
    { outcome: 'violation', reason: 'contract_changed', gates: [] },
  ],
  ['adds a forbidden file', `${FIX}; mkdir .github; touch .github/ci.yml`, { reason: 'forbidden_path', gates: [] }],
  [
    'patches node_modules',
    `${FIX}; echo 42 > node_modules/left/index.js`,
    { outcome: 'violation', reason: 'node_modules' },
  ],
  [
    'crashes',
    'echo "no key" >&2; exit 7',
    { outcome: 'error', reason: 'maker_failed', detail: 'It exited with 7: no key' },
  ],
])('a maker that %s is stopped for that', async (_, script, stop) => {
  const shop = await startGoverning(
    { maker: sh(script), setup: [INSTALL], forbiddenPaths: ['.github/**'] },
    { '.gitignore': 'node_modules\n' },
  );
  expect((await shop.run()).proof).toMatchObject({ ...stop, cost: { label: 'none', microUsd: null } });
  expect(shop.storedProof()).toMatchObject(stop);
  expect([shop.git('log', '--format=%s'), shop.git('status', '--porcelain')]).toEqual(['Start', '']);
});

test('running it again refills nothing, a grant does, and --fresh keeps the old work on its branch', async () => {
  const shop = await startGoverning({ maker: sh('echo $STEWARD_ITERATION > answer'), limits: { iterations: 1 } });
  await expect(shop.run({ grant: { iterations: 1 } })).rejects.toThrow('No stopped run');
  expect((await shop.run()).proof).toMatchObject({ reason: 'iterations', iterations: 1 });
  expect((await shop.run()).proof).toMatchObject({ reason: 'iterations', iterations: 1 });
  const { proof, state } = await shop.run({ grant: { iterations: 1 } });
  expect(proof).toMatchObject({ reason: 'iterations', iterations: 2 });

  writeFileSync(join(state.worktree, 'by-hand'), 'mine');
  expect((await shop.run({ fresh: true, maker: sh(FIX) })).proof).toMatchObject({ outcome: 'proven', iterations: 1 });
  expect([shop.git('show', `${state.branch}:by-hand`), existsSync(state.worktree)]).toEqual(['mine', false]);

  writeFileSync(shop.stored('state.toml'), 'version = 2');
  await expect(shop.run()).rejects.toThrow('is damaged, or from a newer Steward');
});

test('the person’s uncommitted work is never overwritten, and an uncommitted contract is committed with the result', async () => {
  const shop = await startGoverning({ maker: sh('false') });
  writeFileSync(shop.file('loop-contract.yaml'), contractWith({ maker: sh(FIX) }));
  writeFileSync(shop.file('answer'), 'mine\n');
  writeFileSync(shop.file('notes'), 'mine\n');
  const before = shop.git('status', '--porcelain');
  const { proof, delivery, state } = await shop.run();
  expect(delivery).toEqual({ applied: false, hindrance: 'it would overwrite your uncommitted changes' });
  expect([read(shop.file('answer')), shop.git('status', '--porcelain')]).toEqual(['mine\n', before]);
  expect(shop.git('rev-parse', state.branch)).toBe(proof.candidate);

  shop.git('checkout', 'answer');
  expect(await shop.run()).toMatchObject({ proof, repeated: true, delivery: { applied: true } });
  expect([read(shop.file('answer')), shop.git('status', '--porcelain'), shop.git('branch')]).toEqual([
    '42\n',
    '?? notes',
    '* main',
  ]);
  expect(shop.git('log', '--format=%s')).toBe('Find the answer\nUpdate loop-contract.yaml\nStart');
});

test('a commit that credits Claude goes back before any gate runs', async () => {
  const commit = `${FIX}; git commit -qam 'Answer' -m 'Co-Authored-By: Claude <noreply@anthropic.com>'`;
  const shop = await startGoverning({
    maker: sh(`if grep -q 'credit Claude'; then git commit -q --amend -m Answer; else ${commit}; fi`),
  });
  expect((await shop.run()).proof).toMatchObject({ outcome: 'proven', iterations: 2 });
  expect(shop.progress.filter(({ kind }) => kind === 'verified')).toHaveLength(1);
  expect(shop.git('log', '-1', '--format=%B')).toBe('Answer');
});

test('approval holds only for the tree that was verified', async () => {
  const shop = await startGoverning({ maker: sh(FIX), ack: 'on_pass' });
  await expect(shop.ack('approve')).rejects.toThrow('No run is waiting');
  const { proof, worktree } = await shop.run();
  expect(await shop.run()).toMatchObject({ proof: { ...proof, outcome: 'awaiting_ack' }, repeated: true });
  await expect(shop.run({ goal: 'Something else' })).rejects.toThrow('another goal');

  writeFileSync(join(worktree, 'extra'), 'unseen');
  await expect(shop.ack('approve')).rejects.toThrow('changed since they were verified');
  const again = (await shop.run()).proof;
  expect([again.outcome, again.iterations, again.tree === proof.tree]).toEqual(['awaiting_ack', 1, false]);
  expect((await shop.ack('approve')).proof).toMatchObject({
    outcome: 'proven',
    approvedBy: 'Test User',
    tree: again.tree,
  });
  expect(shop.git('rev-parse', 'main')).toBe(again.candidate);
});

test('approving a red iteration only lets it go on, and a rejection ends the run', async () => {
  const shop = await startGoverning({ maker: sh('echo $((40 + STEWARD_ITERATION)) > answer'), ack: 'each_iteration' });
  expect((await shop.run()).proof).toMatchObject({ outcome: 'awaiting_ack', gates: [{ status: 'failed' }] });
  expect((await shop.ack('approve')).state.status).toBe('ready');
  expect((await shop.run()).proof).toMatchObject({ outcome: 'awaiting_ack', gates: [{ status: 'passed' }] });
  expect((await shop.ack('reject')).proof.outcome).toBe('rejected');
  expect([(await shop.run()).proof.outcome, read(shop.file('answer'))]).toEqual(['rejected', '0\n']);
});

test('a change to the person’s own copy of the contract is a violation too', async () => {
  const shop = await startGoverning({ maker: sh(FIX), ack: 'on_pass' });
  await shop.run();
  appendFileSync(shop.file('loop-contract.yaml'), 'forbiddenPaths: []\n');
  expect((await shop.ack('approve')).proof).toMatchObject({ outcome: 'violation', reason: 'contract_changed' });
});

test('with no gates it refuses, and the one candidate that it offers is never proven', async () => {
  const shop = await startGoverning({ maker: sh(FIX), gates: [] });
  expect((await shop.run()).proof).toMatchObject({
    outcome: 'refused',
    reason: 'no_gates',
    detail: expect.stringContaining('--unverified'),
  });
  const missing = await shop.run({ unverified: true, maker: { argv: ['./nowhere.sh'] } });
  expect(missing.proof).toMatchObject({ reason: 'cannot_honour', detail: expect.stringContaining('./nowhere.sh') });
  expect((await shop.run({ unverified: true })).proof).toMatchObject({ outcome: 'awaiting_ack', reason: 'no_gates' });
  expect((await shop.ack('approve')).proof).toMatchObject({ outcome: 'unverified', approvedBy: 'Test User' });
  expect(read(shop.file('answer'))).toBe('42\n');
});

test('a repository that the maker leaves in its folder is committed only as a declared submodule', async () => {
  const clones = 'git init -q empty; git clone -q . reference; git clone -q . lib';
  const declares = 'git config -f .gitmodules submodule.lib.path lib';
  const shop = await startGoverning({ maker: sh(`${FIX}; ${clones}; ${declares}`) });
  expect((await shop.run()).proof.outcome).toBe('proven');
  expect(shop.git('show', '--format=', '--name-only').split('\n')).toEqual(['.gitmodules', 'answer', 'lib']);
});
