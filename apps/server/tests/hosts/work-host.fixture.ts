/** A real server that hands out the compiled archive, and empty machines to paste its line into. */
import fs from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { installStandInSupervisors, makeSandbox } from '@steward/testkit';
import { execa } from 'execa';
import { createTar } from 'nanotar';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { stateOf, stopJob } from '../../../../packages/testkit/supervisors/jobs.js';
import { prepare, ROOT } from '../../../../scripts/prepare.js';
import { startServer } from '../../index.ts';
import { startBackend } from '../backend.fixture.ts';
import { startSteward } from '../steward.fixture.ts';

/** The same program under another checksum: tar pays no heed to more zeros at its end. */
export const newer = (archive) => Buffer.concat([archive, gzipSync(Buffer.alloc(1024))]);
export const broken = () =>
  gzipSync(createTar([{ name: 'bin/steward.js', data: 'process.exit(3)', attrs: { mode: '644' } }]));

export function sharePlane() {
  const plane = {};
  const downloadsDir = fs.mkdtempSync('/tmp/steward-downloads-');
  const file = join(downloadsDir, 'steward-runner.tar.gz');
  let [backend, server, compiled] = [];

  beforeAll(async () => {
    await prepare(['node']);
    fs.cpSync(join(ROOT, 'dist/downloads'), downloadsDir, { recursive: true });
    compiled = fs.readFileSync(file);
    backend = await startBackend();
    Object.assign(plane, await startSteward(backend.url, { redisUrl: backend.redisUrl, downloadsDir }));
    ({ server } = plane);
  });
  afterAll(async () => {
    await server.stop();
    await plane.stop();
    await backend.stop();
    fs.rmSync(downloadsDir, { recursive: true });
  });

  plane.runnerNamed = async (name) => (await plane.owner.runners.list()).find((runner) => runner.name === name);
  /** As when the control plane is upgraded: it starts again, with another archive. */
  plane.handOut = async (change = (same) => same) => {
    fs.writeFileSync(file, change(compiled));
    await server.stop();
    const { control, log, url } = plane;
    server = await startServer({ control, log, downloadsDir, host: '127.0.0.1', port: Number(new URL(url).port) });
    await expect.poll(() => fetch(`${url}/livez`).then(({ ok }) => ok)).toBe(true);
    return control.runnerArchive;
  };
  return plane;
}

/** Its user's home has a name that trips a shell, a unit and a property list, and STEWARD_HOME is not set. */
export function makeWorkHost(kind, modelUrl = 'http://127.0.0.1:1') {
  const sandbox = makeSandbox({ modelUrl });
  const HOME = join(sandbox.root, 'Ann & Bo’s "100%" home');
  fs.cpSync(sandbox.env.HOME, HOME, { recursive: true });
  const { STEWARD_HOME: sweptHome, ...shell } = sandbox.env;
  const env = { ...shell, HOME, PATH: `${HOME}/.local/bin:${shell.PATH}` };
  const home = join(HOME, '.steward');
  const state = installStandInSupervisors(join(sandbox.root, 'bin'), kind);
  const started = [];

  onTestFinished(async () => {
    for (const child of started) child.kill('SIGTERM');
    await Promise.all([...started, stopJob(join(state, 'running.json'))]);
    // Where the sandbox looks for a tmux server to end.
    fs.symlinkSync(join(home, 'runner'), join(sweptHome, 'runner'));
    sandbox.remove();
  });

  function start(program, args, options = {}) {
    const child = execa(program, args, {
      cwd: HOME,
      extendEnv: false,
      reject: false,
      all: true,
      ...options,
      env: { ...env, ...options.env },
    });
    started.push(child);
    return child;
  }
  return {
    ...{ sandbox, env, home, state, start },
    paste: (line, options) => start('/bin/sh', ['-c', line], options),
    steward: (...args) => start('steward', args),
    service: () => stateOf(join(state, 'running.json')),
    read: (...path) => fs.readFileSync(join(...path), 'utf8'),
  };
}
