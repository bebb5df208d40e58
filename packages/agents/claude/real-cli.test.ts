import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { hours, minutes, PERMISSION_MODES } from '@steward/core';
import { bash, cutOff, fail, finish, hang, hold, say, tool, usageLimit, withAllowance } from '@steward/testkit';
import { expect, onTestFinished, test } from 'vitest';
import { claude } from './index.ts';
import { later } from './samples.fixture.ts';
import { startHost, TOKEN } from './session.fixture.ts';

async function hostWith(options) {
  const host = await startHost(options);
  onTestFinished(host.stop);
  return host;
}

const progressByEachSource = (capture) => [
  claude.progress({ ...capture, records: [], status: undefined }),
  claude.progress({ ...capture, hooks: [], status: undefined }),
];

test('a round fails, takes a long line, reads its folder and finishes, under the user’s own settings', async () => {
  const hooks = { Stop: [{ hooks: [{ type: 'command', command: 'touch "$HOME/stopped"' }] }] };
  const settings = {
    hooks,
    statusLine: { type: 'command', command: 'echo my status' },
    permissions: { allow: ['Bash(touch *)'] },
  };
  const host = await hostWith({ settings });
  const session = await host.start({ permissionMode: 'manual', steps: [fail(500), cutOff()] });
  await session.reads({ state: 'api_error', reason: 'server_error', retryable: true, mayType: true });
  await expect
    .poll(async () => progressByEachSource(await session.capture()))
    .toMatchObject(Array(2).fill({ promptedAt: expect.any(Number), movedAt: null, turnEndedAt: expect.any(Number) }));

  const line = `${'Read the notes. '.repeat(20)}${'/x'.repeat(90)}`;
  await session.submit(line);
  await expect.poll(() => session.talk.prompts).toEqual([`Work on ${session.sessionId}`, line]);
  await session.reads({
    state: 'api_error',
    reason: expect.stringMatching(/network|cut_off/),
    retryable: true,
    mayType: true,
  });

  const notes = path.join(session.folder, 'notes.md');
  fs.writeFileSync(notes, `Use tabs. ${'More.\n'.repeat(1500)}`);
  session.talk.script(
    tool('Read', { file_path: notes }),
    bash('touch a'),
    finish('Fixed'),
    say('API Error: 500 is gone.'),
  );
  await session.submit('Go on');
  await session.reads({ state: 'idle', mayType: true });
  await session.shows('my status');
  expect(session.talk.toolResults[0]).toContain('Use tabs.');
  expect(host.toolCalls).toEqual([{ summary: 'Fixed', authorization: `Bearer ${TOKEN}` }]);
  expect(JSON.stringify(session.talk.requests)).not.toContain('Co-Authored-By: Claude');
  await expect.poll(() => fs.existsSync(path.join(host.sandbox.env.HOME, 'stopped'))).toBe(true);
  expect(fs.readFileSync(host.settingsFile, 'utf8')).toBe(JSON.stringify(settings));
  await expect
    .poll(async () => (await session.follower.replies()).map(({ tokens }) => tokens).slice(-4))
    .toEqual(Array(4).fill({ input: 1000, output: 50, cacheRead: 3000, cacheWrite5m: 200, cacheWrite1h: 0 }));
  const [wakeFolder] = session.follower.wakePaths();
  expect(
    new Set(fs.readdirSync(wakeFolder).map((name) => fs.statSync(path.join(wakeFolder, name)).mode & 0o777)),
  ).toEqual(new Set([0o600]));
});

test('a panel, a draft and a permission prompt get no line, and Esc and /exit are a person’s doing', async () => {
  const host = await hostWith();
  const session = await host.start({ permissionMode: 'manual', steps: [say('Hello.'), bash('touch a')] });
  await session.shows('Hello.');
  await session.submit('/status');
  await session.reads({ state: 'dialog', reason: 'read_only_panel', dismissKey: 'Escape' });
  await session.press('Escape');
  await session.reads({ state: 'idle', mayType: true });
  await session.paste('Make a file');
  await session.reads({ state: 'idle', mayType: false });
  expect(claude.holdsOnly(await session.capture(), 'a file')).toBe(false);
  await session.press('Enter');
  await session.shows('Do you want to proceed?');
  await session.reads({ state: 'permission_prompt', mayType: false });
  await session.press('Escape');
  await session.reads({ state: 'interrupted' });
  await session.submit('/exit');
  await session.reads({ rule: 'dead_pane' });
  expect(progressByEachSource(await session.capture())).toMatchObject([
    { interrupted: true, exited: true },
    { interrupted: true },
  ]);
});

test('Esc before the model has said a word is an interruption too', async () => {
  const host = await hostWith();
  const session = await host.start({ steps: [hold(say('Never said.'))] });
  await expect.poll(() => session.talk.requests).toHaveLength(1);
  await session.press('Escape');
  await session.reads({ state: 'interrupted' });
  expect(await session.progress()).toMatchObject({ interrupted: true });
});

test.each(['SIGKILL', 'SIGTERM', 'SIGHUP'])('a session that died of %s resumes with its history', async (signal) => {
  const host = await hostWith();
  const dead = await host.start({ attributionOff: false, steps: [fail(529), hang('One moment.\nAnd')] });
  await dead.reads({ state: 'api_error', mayType: true });
  expect(JSON.stringify(dead.talk.requests)).toContain('Co-Authored-By: Claude');
  await dead.submit('Go on');
  await dead.shows('One moment.');
  await dead.reads({ state: 'working', mayType: false });
  await dead.kill(signal);
  expect(await dead.progress()).toMatchObject({ interrupted: false, exited: false });
  expect(await claude.canResume(dead.sessionId, host.sandbox.env)).toBe(true);

  const answer = hold(say('Back.'));
  const resumed = await host.start({ sessionId: dead.sessionId, resume: true, prompt: 'Continue', steps: [answer] });
  await expect.poll(() => resumed.talk.prompts.at(-1)).toBe('Continue');
  await resumed.reads({ state: 'working' });
  answer.release();
  await resumed.reads({ state: 'idle', mayType: true });
  expect(JSON.stringify(resumed.talk.requests.at(-1).messages)).toContain('Go on');
  expect(await resumed.progress()).toMatchObject({ interrupted: false, exited: false, sessionId: dead.sessionId });
});

test('behind a wrapper and with hooks off, a silent tool, a background task and /clear are followed', async () => {
  const host = await hostWith({ settings: { disableAllHooks: true } });
  const waitFor = (name) => `until [ -e ${name} ]; do sleep 0.1; done`;
  const release = (name) => fs.writeFileSync(path.join(host.repository.path, name), '');
  const steps = [bash(waitFor('a')), tool('Bash', { command: waitFor('b'), run_in_background: true })];
  const session = await host.start({ steps, wrapper: ['sh', '-c', '"$@"; true', 'sh'] });
  await session.shows('until [ -e a ]');
  const { fingerprint } = await session.progress();
  await session.shows(/\((?:[4-9]|\d\d)s\)/);
  expect(await session.progress()).toMatchObject({ fingerprint });
  release('a');
  await session.reads({ state: 'background', rule: 'status_shell' });
  const { promptedAt } = await session.progress();
  release('b');
  await session.shows(/completed[\s\S]*done/);
  await session.reads({ state: 'idle' });
  expect(await session.progress()).toMatchObject({ promptedAt, fingerprint: expect.not.stringMatching(fingerprint) });
  expect((await session.capture()).hooks).toEqual([]);
  await session.submit('/clear');
  await expect.poll(async () => (await session.progress()).sessionId).not.toBe(session.sessionId);
});

test('vim’s normal mode takes no line, and a usage limit takes one only once its own continue is overdue', async () => {
  const host = await hostWith({ settings: { editorMode: 'vim' }, subscription: true });
  const resetsAt = Math.round((Date.now() + hours(2)) / 1000) * 1000;
  const session = await host.start({ steps: [say('Hello.'), usageLimit(resetsAt)] });
  await session.shows('Hello.');
  await session.reads({ state: 'idle', mayType: true });
  await session.press('Escape');
  await session.reads({ state: 'idle', mayType: false });
  await session.press('i');
  await session.submit('Go on');
  await session.reads({ state: 'quota', reason: 'usage_limit', resetsAt, mayType: false });

  const afterReset = async (ms) => later({ ...(await session.capture()), now: new Date(resetsAt).toISOString() }, ms);
  await session.shows(/continuing automatically/i);
  expect(claude.read(await afterReset(minutes(3) - 1)).mayType).toBe(false);
  expect(claude.read(await afterReset(minutes(3))).mayType).toBe(true);
  session.talk.script(say('Back again.'));
  await session.paste('Continue now');
  await expect.poll(async () => claude.holdsOnly(await afterReset(minutes(3)), 'Continue now')).toBe(true);
  await session.press('Enter');
  await session.shows('Back again.');
  await session.reads({ state: 'idle', mayType: true });
});

test('usage is read from the status line’s input, and the status line that would have won still shows', async () => {
  const line = (name) => ({ statusLine: { type: 'command', command: `echo "${name}'s $(grep -c five_hour)" # mine` } });
  const { sandbox, repository, start } = await hostWith({ settings: line('user'), subscription: true });
  const cwd = path.join(sandbox.root, 'worktree');
  repository.git('worktree', 'add', cwd);
  for (const [folder, file, name] of [
    [cwd, 'settings.json', 'project'],
    [repository.path, 'settings.local.json', 'local'],
  ]) {
    fs.mkdirSync(path.join(folder, '.claude'));
    fs.writeFileSync(path.join(folder, '.claude', file), JSON.stringify(line(name)));
  }
  const [soon, late] = [2, 90].map((count) => Math.round((Date.now() + hours(count)) / 1000) * 1000);
  const steps = [withAllowance(say('Hello.'), { '5h': [42, soon], '7d': [7, late] })];
  const [round, byHand] = await Promise.all([start({ cwd, steps }), start({ cwd, steps, byHand: true })]);
  await byHand.shows("local's 1");
  await round.shows("local's 1");
  await expect.poll(round.follower.allowance).toEqual({
    fiveHour: { usedPercent: 42, resetsAt: soon },
    weekly: { usedPercent: 7, resetsAt: late },
    reportedAt: expect.any(Number),
  });
});

test('a session that was started by hand is followed by its process, through /clear and past its end', async () => {
  const host = await hostWith();
  const session = await host.start({ byHand: true, steps: [say('Two ways.\n\nWhich do you prefer?')] });
  await expect.poll(session.progress).toMatchObject({ endsWithQuestion: true });
  await session.reads({ state: 'idle', mayType: true });
  const { status } = await session.capture();
  const argv = execFileSync('ps', ['-o', 'args=', '-p', String(status.pid)], { encoding: 'utf8' });
  expect(claude.isSession(argv.trim().split(' '))).toBe(true);
  const watched = () => session.follower.wakePaths().map((file) => path.basename(file));
  await expect.poll(() => session.capture().then(watched)).toEqual([`${status.pid}.json`, `${status.sessionId}.jsonl`]);

  await session.submit('/clear');
  await expect.poll(async () => (await session.progress()).sessionId).not.toBe(status.sessionId);
  expect(await session.progress()).toMatchObject({ endsWithQuestion: false });
  session.talk.script(fail(500));
  await session.submit(`Again ${session.sessionId}`);
  await session.reads({ state: 'api_error', rule: 'failure_recorded', mayType: true });
  const { sessionId, promptedAt } = await session.progress();
  expect(watched()).toEqual([`${status.pid}.json`, `${sessionId}.jsonl`]);
  await session.kill('SIGKILL');
  expect(await session.progress()).toMatchObject({ sessionId, promptedAt });
  expect(await session.follower.replies()).toHaveLength(1);
});

test('the CLI knows every permission mode', async () => {
  const host = await hostWith();
  const signs = {
    manual: 'manual mode on',
    acceptEdits: 'accept edits on',
    auto: 'auto mode on',
    plan: 'plan mode on',
    dontAsk: "don't ask on",
    bypassPermissions: /Bypass Permissions mode|cannot be used with root/,
  };
  for (const permissionMode of PERMISSION_MODES) {
    const session = await host.start({ permissionMode, prompt: null, model: 'sonnet' });
    await session.shows(signs[permissionMode]);
    expect(await claude.canResume(session.sessionId, host.sandbox.env)).toBe(false);
  }
});

test('trust is judged as the CLI judges it in a worktree', async () => {
  const { sandbox, repository, start } = await hostWith();
  const { CLAUDE_CONFIG_DIR: configFolder, ...homeOnly } = sandbox.env;
  const nested = sandbox.makeRepository('parent/nested', { remote: false, trusted: false });
  sandbox.trust(path.dirname(nested.path));
  const link = path.join(sandbox.root, 'link');
  fs.symlinkSync(repository.path, link);
  expect(await claude.trusts(repository.path, homeOnly)).toBe(false);
  fs.copyFileSync(path.join(configFolder, '.claude.json'), path.join(homeOnly.HOME, '.claude.json'));

  const cases = [
    { folder: link, git: repository.git, env: homeOnly, trusted: true },
    { folder: nested.path, git: nested.git, env: sandbox.env, trusted: false },
  ];
  for (const [index, { folder, git, env, trusted }] of cases.entries()) {
    const cwd = path.join(sandbox.root, `worktree-${index}`);
    git('-C', folder, 'worktree', 'add', cwd);
    expect(await claude.trusts(folder, env)).toBe(trusted);
    const session = await start({ cwd, env, prompt: null });
    await session.reads(trusted ? { state: 'idle' } : { reason: 'trust_dialog', dismissKey: null });
  }
});
