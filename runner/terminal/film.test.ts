/** Filming and typing in a tmux server with a person's own config, whose panes write down every byte that they get. */
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { makeSandbox } from '@steward/testkit';
import { expect, onTestFinished, test } from 'vitest';
import { spawn } from '../host/spawn.ts';
import { Tmux } from '../host/tmux.ts';
import { pasteForPerson, typeForPerson } from '../rounds/keys.ts';
import { film } from './film.ts';

const CONFIG = `set -g prefix C-a
set -g mouse on
set -g window-size latest
bind -n M-o select-pane -t :.+
bind -n F5 new-window
set-hook -g client-attached 'set -g @attached yes'
set-hook -g client-detached 'set -g @detached yes'
`;

async function startOwnServer(prints) {
  const { env, root, remove } = makeSandbox({ modelUrl: 'http://127.0.0.1:1' });
  onTestFinished(remove);
  const socket = join(env.TMUX_TMPDIR, 'own');
  writeFileSync(join(root, 'tmux.conf'), CONFIG);
  const run = (...args) =>
    execFileSync('tmux', ['-u', '-f', 'tmux.conf', '-S', socket, ...args], { env, cwd: root, encoding: 'utf8' });
  const recorder = (name, text) => ['sh', '-c', `stty raw -echo; printf "$0"; exec cat > ${name}`, text];
  run('new-session', '-d', '-x', '101', '-y', '20', ...recorder('agent', prints));
  run('split-window', '-h', ...recorder('beside', 'PRIVATE'));
  await expect.poll(() => ['agent', 'beside'].every((name) => existsSync(join(root, name)))).toBe(true);
  const tmux = new Tmux(socket, env);
  const [pane] = await tmux.survey();
  const layout = '#{window_layout} #{pane_active} #{pane_in_mode} #{session_attached} #{session_activity}';
  return {
    ...{ run, tmux, pane },
    hand: { session: { tag: root, tmux, findPane: async () => pane, takesKeys: async () => true } },
    got: (name) => readFileSync(join(root, name), 'utf8'),
    state: () =>
      [['list-panes', '-a', '-F', layout], ['list-clients'], ['list-buffers'], ['list-keys'], ['show-environment']]
        .concat(['-g', '-s', '-w', '-p', '-gw', '-q'].map((scope) => ['show-options', scope]))
        .map((args) => run(...args)),
  };
}

test('it shows one pane at its own size, types into that one alone, and leaves no trace in tmux or in another process', async () => {
  const { run, tmux, pane, hand, got, state } = await startOwnServer('\\033[31mred\\033[0m é\\033[?1h');
  const before = state();
  const frames = [];
  const reel = film(tmux, pane, (frame) => frames.push(frame));
  await expect.poll(() => frames.length).toBeGreaterThan(0);
  expect(state()).toEqual(before);
  const inherited = 'for (let fd = 3; fd < 256; fd += 1) if (tty.isatty(fd)) console.log(fd)';
  const bystander = await spawn({ argv: [process.execPath, '-e', inherited], env: {}, timeoutMs: 30_000 });
  expect(bystander).toMatchObject({ exitCode: 0, stdout: '' });

  const prefixes = '\x01o\x02o\x01c\x01:kill-server\r';
  const keys = `${prefixes}\x1bo\x1b[15~\x1b[<0;80;5M\x1b[<0;80;5m ; kill-server é${'x'.repeat(600)}`;
  expect(await typeForPerson(hand, Buffer.from(keys))).toBe(true);
  await expect.poll(() => got('agent')).toBe(keys);
  expect(await reel).toBe(true);

  expect(frames).toMatchObject([{ columns: 50, height: 20, cursor: { x: 5, y: 0 }, applicationKeys: true }]);
  expect(frames[0].rows[0]).toContain('\x1b[31mred');
  expect(run('capture-pane', '-p')).toContain('PRIVATE');
  expect([JSON.stringify(frames).includes('PRIVATE'), got('beside'), state()]).toEqual([false, '', before]);
});

test('what a program asks of its terminal, or tells it to do, is in no frame', async () => {
  const asks = '\\033[c\\033[6n\\033]52;c;aGk=\\007\\033]8;;https://example.com\\007link\\033]8;;\\007\\033[?1004h';
  const { run, tmux, pane, got } = await startOwnServer(asks);
  await expect.poll(() => got('agent')).toContain('R');
  const answeredByTmux = got('agent');
  const frames = [];
  const reel = film(tmux, pane, (frame) => frames.push(frame));
  await expect.poll(() => frames.length).toBeGreaterThan(0);
  run('kill-pane', '-t', pane.id);
  await reel;
  expect([frames.map(({ rows }) => rows.join('').trim()), got('agent')]).toEqual([['link'], answeredByTmux]);
  expect(await film(tmux, pane, (frame) => frames.push(frame))).toBe(false);
});

test('a paste is bracketed once, and no key goes where tmux would copy or swallow it', async () => {
  const { run, pane, hand, got } = await startOwnServer('\\033[?2004h');
  for (const [enter, leave] of [
    [
      ['set', '-w', 'synchronize-panes', 'on'],
      ['set', '-w', 'synchronize-panes', 'off'],
    ],
    [
      ['copy-mode', '-t', pane.id],
      ['send-keys', '-X', '-t', pane.id, 'cancel'],
    ],
  ]) {
    run(...enter);
    expect([await typeForPerson(hand, Buffer.from('no')), await pasteForPerson(hand, 'no')]).toEqual([false, false]);
    run(...leave);
  }
  const long = 'x'.repeat(40_000);
  expect(await pasteForPerson(hand, `one\n\x1b[201~${long}`)).toBe(true);
  await expect.poll(() => got('agent')).toBe(`\x1b[200~one\r[201~${long}\x1b[201~`);
  expect([got('beside'), run('list-buffers')]).toEqual(['', '']);
});
