import fs from 'node:fs';
import { join } from 'node:path';
import { installStandInSupervisors } from '@steward/testkit';
import { expect, onTestFinished, test } from 'vitest';
import { seedDatabase } from '../../../packages/db/testing.fixture.ts';
import { stopJob } from '../../../packages/testkit/supervisors/jobs.js';
import { holdPort, makeHost, signIn } from '../steward.fixture.ts';

test('`up --install` leaves a service to sign in to, which takes no second runner, and `uninstall` keeps its data', async () => {
  const host = await makeHost();
  const { root, env } = host.sandbox;
  const state = installStandInSupervisors(join(root, 'bin'), 'systemd');
  onTestFinished(() => stopJob(join(state, 'running.json')).then(host.remove));
  await seedDatabase(env.STEWARD_HOME);
  const units = () => fs.readdirSync(join(env.HOME, '.config/systemd/user'));
  const taken = await holdPort();
  const install = () => host.run(['up', '--install', '--port', String(taken.port), '--no-open', '--json']);

  expect((await install()).stderr).toMatch(/did not start. Port \d+ is in use. .* It is not installed./);
  expect(units()).toEqual([]);
  await taken.close();

  const { stdout, stderr } = await install();
  const { url, signInUrl } = JSON.parse(stdout);
  expect(stderr).toMatch(/^ok +Runner +Running under systemd, as steward-\w{8}/m);
  const headers = { cookie: await signIn(signInUrl) };
  expect(await (await fetch(`${url}/api/v1/me`, { headers })).json()).toMatchObject({ isOwner: true });
  expect(fs.readFileSync(join(state, 'output.log'), 'utf8')).not.toMatch(/token|Sign in/);

  expect((await host.json('up', '--install', '--no-open')).url).toBe(url);

  expect((await host.run(['runner', 'pair', url, 'abcd'])).stderr).toContain('has a runner already');
  expect((await host.json('uninstall')).removed).toHaveLength(3);
  await expect(fetch(`${url}/livez`)).rejects.toThrow();
  expect([units(), fs.existsSync(join(env.STEWARD_HOME, 'database'))]).toEqual([[], true]);
}, 180_000);
