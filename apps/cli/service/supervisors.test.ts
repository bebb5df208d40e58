import fs from 'node:fs';
import { join } from 'node:path';
import { installStandInSupervisors, makeSandbox } from '@steward/testkit';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Tmux } from '../../../runner/host/tmux.ts';
import { SUPERVISORS } from './install.ts';

const AWKWARD = `a "b" 'c' \\d %h $HOME <e> &amp; é`;

function sandboxWith(kind) {
  const sandbox = makeSandbox({ modelUrl: 'http://127.0.0.1:1' });
  const state = installStandInSupervisors(join(sandbox.root, 'bin'), kind);
  onTestFinished(sandbox.remove);
  return { ...sandbox, state, socket: join(sandbox.env.TMUX_TMPDIR, 'own') };
}

test.each(['systemd', 'launchd'])(
  '%s passes any text on as it is, and a stop spares a tmux server born inside',
  async (kind) => {
    const { root, env, socket } = sandboxWith(kind);
    for (const name of ['PATH', 'HOME']) vi.stubEnv(name, env[name]);
    onTestFinished(() => void vi.unstubAllEnvs());
    const supervisor = SUPERVISORS[kind];
    const [file, logFile] = [join(root, 'probe.service'), join(root, 'supervisor/output.log')];
    const script = 'tmux -f /dev/null -S "$1" new-session -d sleep 60; printf "%s|%s" "$2" "$TEXT"; exec sleep 60';
    const argv = ['/bin/sh', '-c', script, 'sh', socket, AWKWARD];
    fs.writeFileSync(
      file,
      supervisor.describe({ name: 'probe', title: 'Probe', argv, env: { ...env, TEXT: AWKWARD }, logFile }),
    );

    await supervisor.start('probe', file);
    await expect
      .poll(() => fs.readFileSync(logFile, 'utf8'))
      .toBe(`${AWKWARD}|${AWKWARD}`)
      .finally(() => supervisor.stop('probe'));
    expect(await new Tmux(socket, env).survey()).toMatchObject([{ dead: false }]);
  },
);

test('a session starts even where systemd gives it no scope', async () => {
  const { root, env, state, socket } = sandboxWith('systemd');
  fs.writeFileSync(join(state, 'no-scopes'), '');
  fs.writeFileSync(join(root, 'agent.sh'), 'exec sleep 60');
  const tmux = new Tmux(socket, env, true);
  await tmux.open('round', join(root, 'agent.sh'), null);
  expect(await tmux.survey()).toMatchObject([{ tag: 'round', dead: false }]);
});
