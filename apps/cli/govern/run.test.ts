import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { bash, hold, say } from '@steward/testkit';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { FIX, GOAL, sh, startGoverning } from '../../../runner/govern/loop/loop.fixture.ts';
import { processOf } from '../../../runner/host/processes.ts';
import { compiledCli } from '../job/run.fixture.ts';

const CLI = await compiledCli();
const TOKENS_PER_REPLY = 4250;

function govern(shop, ...args) {
  const options = { cwd: shop.path, env: shop.sandbox.env, extendEnv: false, reject: false };
  const child = execa(process.execPath, [CLI, 'govern', ...args], options);
  onTestFinished(() => void child.kill('SIGKILL'));
  return child;
}

async function pidIn(shop, name) {
  const file = join(shop.sandbox.env.HOME, name);
  await expect.poll(() => existsSync(file) && readFileSync(file, 'utf8')).toMatch(/\d\n/);
  return Number(readFileSync(file, 'utf8'));
}

const isAlive = async (pid) => (await processOf(pid, {})) !== undefined;

test('a second run is locked out, and after kill -9 the run resumes with its attempt and its spend', async () => {
  const shop = await startGoverning({ maker: 'claude' });
  const late = hold(bash('echo $$ > $HOME/tool; exec sleep 600'));
  const making = shop.model.conversation(GOAL).script(late, bash(FIX), say('Fixed.'));
  const first = govern(shop, 'run');
  await expect.poll(() => making.requests).toHaveLength(1);
  expect(await govern(shop, 'run')).toMatchObject({
    exitCode: 6,
    stderr: expect.stringContaining(`process ${first.pid}`),
  });

  // Frozen, it cannot count the reply that comes next.
  first.kill('SIGSTOP');
  late.release();
  const tool = await pidIn(shop, 'tool');
  await expect
    .poll(
      async () =>
        (
          await execa('grep', ['-r', 'sleep 600', join(shop.sandbox.env.CLAUDE_CONFIG_DIR, 'projects')], {
            reject: false,
          })
        ).exitCode,
    )
    .toBe(0);
  first.kill('SIGKILL');
  await first;
  expect(shop.state()).toMatchObject({ status: 'making', attempts: 1, spend: { totalTokens: 0 } });
  expect(existsSync(shop.stored('stop_proof.json'))).toBe(false);

  const { exitCode, stdout, stderr } = await govern(shop, 'run', '--json');
  expect([exitCode, JSON.parse(stdout)]).toEqual([0, shop.storedProof()]);
  expect(shop.storedProof()).toMatchObject({
    outcome: 'proven',
    iterations: 2,
    cost: { tokens: 3 * TOKENS_PER_REPLY },
  });
  expect(stderr).toMatch(
    /Resuming: Find the answer.*Iteration 2 of 8.*\$ echo 42 > answer.*✓ test passed.*main has it now/s,
  );
  expect(await isAlive(tool)).toBe(false);
});

test('a maker outlives neither Ctrl-C, which writes a proof, nor kill -9, and neither refills an attempt', async () => {
  const shop = await startGoverning({
    maker: sh('echo $$ > $HOME/maker-$STEWARD_ITERATION; exec sleep 600'),
    limits: { iterations: 2 },
  });
  const first = govern(shop, 'run');
  const maker = await pidIn(shop, 'maker-1');
  first.kill('SIGINT');
  expect(await first).toMatchObject({ exitCode: 1, stdout: expect.stringContaining('A person stopped it') });
  expect([shop.storedProof().outcome, shop.state().status, await isAlive(maker)]).toEqual(['stopped', 'halted', false]);

  const second = govern(shop, 'run');
  const orphan = await pidIn(shop, 'maker-2');
  second.kill('SIGKILL');
  await expect.poll(() => isAlive(orphan)).toBe(false);
  expect(await govern(shop, 'run')).toMatchObject({
    exitCode: 3,
    stdout: expect.stringContaining('--grant-iterations'),
  });
});

test('a refusal exits 2, a violation 4 and a pause 5', async () => {
  const shop = await startGoverning({ gates: [] });
  const runWith = (script) => govern(shop, 'run', '--unverified', '--', 'sh', '-c', script);
  expect(await govern(shop, 'run')).toMatchObject({ exitCode: 2, stdout: expect.stringContaining('--unverified') });
  expect((await runWith('rm loop-contract.yaml')).exitCode).toBe(4);
  expect(await runWith(`printf '\\033[2J'; ${FIX}`)).toMatchObject({
    exitCode: 5,
    stderr: expect.not.stringContaining('\u001b'),
  });
  expect(await govern(shop, 'ack', 'approve')).toMatchObject({
    exitCode: 0,
    stdout: expect.stringMatching(/^Unverified/),
  });
});
