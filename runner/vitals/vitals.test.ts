import { chmodSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { statusOf } from '@steward/core';
import { expect, onTestFinished, test } from 'vitest';
import { startHost } from '../runner.fixture.ts';
import { ProgramVersions } from './versions.ts';

test('a program is asked for its version once, and again when it changes', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'steward-versions-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  function install(script) {
    writeFileSync(join(folder, 'agent'), `#!/bin/sh\necho >> ${folder}/asked\n${script}\n`);
    chmodSync(join(folder, 'agent'), 0o755);
  }
  const programs = new ProgramVersions({ PATH: folder });
  expect(await programs.of('agent')).toBeNull();
  install('echo "agent-cli 0.9.1-beta (An agent)"');
  expect([await programs.of('agent'), await programs.of('agent')]).toEqual(Array(2).fill({ version: '0.9.1-beta' }));
  expect(readFileSync(join(folder, 'asked'), 'utf8')).toBe('\n');
  install('echo "needs Node 22.1"; exit 1');
  expect(await programs.of('agent')).toEqual({ version: null });
});

test('a drained runner starts no round, even after a restart that is cut off, and says how its host is', async () => {
  const host = await startHost();
  const { control, sandbox } = host;
  expect(control.vitals).toBeNull();
  control.draining = true;
  control.set({});
  const card = await host.run('Fix login', []);

  await host.stop();
  const config = join(sandbox.env.STEWARD_HOME, 'runner.yaml');
  Object.assign(control, { takesVitals: true, reachable: false });
  await host.start();
  writeFileSync(config, readFileSync(config, 'utf8').replace('roundsAtOnce: 8', 'roundsAtOnce: many'));
  await expect.poll(() => host.problems).toHaveLength(1);
  control.reachable = true;
  const version = expect.stringMatching(/^\d+\.\d/);
  await expect.poll(() => control.vitals).not.toBeNull();
  expect(control.vitals).toMatchObject({
    versions: { steward: version, node: process.versions.node, tmux: version, git: version },
    agents: expect.arrayContaining([{ agent: 'claude', version }]),
    rounds: { running: 0, queued: 1, atOnce: 8 },
    configProblem: expect.stringContaining('roundsAtOnce'),
    projectIds: ['shop'],
  });
  expect(control.vitals.disk.freeBytes).toBeLessThan(control.vitals.disk.totalBytes);
  expect(statusOf(card.task())).toBe('queued');

  control.draining = false;
  control.set({});
  await card.until('running');
});
