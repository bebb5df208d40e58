import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { bash, finish, hold, say } from '@steward/testkit';
import { expect, test } from 'vitest';
import { startHost } from '../runner.fixture.ts';
import { makeLanding } from './landing.fixture.ts';

const kinds = (host) => host.lines('events').map((line) => line.split(' ')[0]);
const subjects = (host) => host.onRemote('log', '--format=%s', 'main').split('\n');
const onlyOnce = (host, shell) => `[ -e ${host.at('once')} ] || { touch ${host.at('once')}; ${shell}; }`;

test('the work lands as one tested commit of the user’s own, and their checkout is left as it was', async () => {
  const host = await makeLanding();
  const { git, path } = host.repository;
  const summary = 'It works now.\n\nCo-Authored-By: Claude <noreply@anthropic.com>';
  const card = await host.seed('t1', { 'a.txt': 'a', 'b.txt': 'b' }, summary);
  const start = git('rev-parse', 'main');
  writeFileSync(join(path, 'README.md'), 'Half an edit');
  await host.start();
  await expect.poll(() => card.task()?.worktree.state).toBe('removed');

  const landed = host.onRemote('rev-parse', 'main');
  const user = 'Test User <user@example.com>';
  expect(host.lines('events')).toEqual([`passed ${landed}`, `received ${landed}`]);
  expect(host.onRemote('log', '-1', '--format=%P%n%an <%ae>%n%cn <%ce>%n%B', 'main')).toBe(
    `${start}\n${user}\n${user}\nFix login\n\nIt works now.\n\nSteward-Task: t1`,
  );
  expect(git('rev-parse', `${landed}^{tree}`)).toBe(git('rev-parse', `${card.candidate.commit}^{tree}`));
  expect(card.task()).toMatchObject({
    closed: { as: 'landed', note: null },
    landing: { commit: landed },
    proof: { outcome: 'proven', base: start, candidate: landed },
    rounds: [{ ending: { outcome: 'finished' }, candidate: { publication: 'landed' } }],
  });
  const bare = host.at('steward/runner/repositories/shop.git');
  expect(git('--git-dir', bare, 'rev-list', 'refs/steward/tasks/t1')).toContain(card.candidate.commit);
  expect([git('branch'), host.onRemote('branch'), existsSync(card.worktree)]).toEqual(['* main', '* main', false]);
  expect([git('rev-parse', 'main'), git('status', '--short')]).toEqual([start, 'M README.md']);
});

test.each([
  ['not_allowed', { allowDirect: false }, 'pushed'],
  ['no_gates', { contract: { gates: [] } }, 'pushed'],
  ['no_remote', { remote: false }, 'local'],
])('with %s the work goes to its branch, and the card says why', async (notDirect, options, publication) => {
  const host = await makeLanding(options);
  const card = await host.seed('t1');
  await host.start();
  await card.until('review');
  const git = publication === 'local' ? host.repository.git : host.onRemote;
  expect(card.task().rounds[0].candidate).toMatchObject({ publication, notDirect });
  expect([git('log', '--format=%s', 'main'), git('rev-parse', card.branch)]).toEqual(['Start', card.candidate.commit]);
  expect(host.lines('events').includes(`passed ${card.candidate.commit}`)).toBe(notDirect !== 'no_gates');
});

test('racing tasks are gated one on top of the other, and one that is cancelled leaves the line', async () => {
  const host = await makeLanding();
  const cards = [await host.seed('t1'), await host.seed('t2'), await host.seed('t3')];
  const gate = host.hold();
  host.on('gate', gate.wait);
  await host.start();
  await gate.reached();
  await expect.poll(() => cards.filter((card) => card.task()?.landing).length).toBe(1);
  const waiting = cards.find((card) => !card.task().landing);
  await waiting.command({ verb: 'cancel' });
  await expect.poll(() => waiting.task().worktree.state).toBe('kept');
  gate.release();
  for (const card of cards) await card.until(card === waiting ? 'cancelled' : 'done');

  const [second, first] = host.onRemote('rev-list', 'main').split('\n');
  expect(host.lines('events')).toEqual([first, second].flatMap((one) => [`passed ${one}`, `received ${one}`]));
  expect(host.onRemote('ls-tree', '--name-only', 'main').match(/^t\d/gm)).toHaveLength(2);
});

test('a base that moves during the gates is built on and gated again, at no cost to the agent', async () => {
  const host = await makeLanding();
  const card = await host.seed('t1');
  host.on('gate', onlyOnce(host, host.at('move-base')));
  await host.start();
  await card.until('done');
  const landed = host.onRemote('rev-parse', 'main');
  expect(host.lines('events')).toEqual([expect.stringMatching(/^passed/), `passed ${landed}`, `received ${landed}`]);
  expect(subjects(host)).toEqual(['Fix login', 'Theirs', 'Start']);
  expect(host.onRemote('ls-tree', '--name-only', 'main')).toMatch(/^t1\.txt\ntheirs/m);
  expect(card.task().proof).toMatchObject({ outcome: 'proven', candidate: landed, iterations: 1 });
});

test('a base that never holds still blocks the card after five builds', async () => {
  const host = await makeLanding();
  const card = await host.seed('t1');
  host.on('gate', host.at('move-base'));
  await host.start();
  await card.until('blocked');
  expect([kinds(host), card.failure().detail]).toEqual([Array(5).fill('passed'), expect.stringContaining('5 times')]);
});

test('what a forced push took out of the base does not come back with the work', async () => {
  const host = await makeLanding();
  host.moveBase();
  host.repository.git('pull', '--quiet');
  const card = await host.seed('t1');
  host.onRemote('update-ref', 'refs/heads/main', 'main~1');
  await host.start();
  await card.until('done');
  expect(host.onRemote('ls-tree', '--name-only', 'main')).toBe('README.md\nloop-contract.yaml\nt1.txt');
});

test('a task that waits for approval holds up no other, and is approved again once its tree has changed', async () => {
  const host = await makeLanding({ contract: { ack: 'on_pass' } });
  const [first, second] = [await host.seed('t1'), await host.seed('t2')];
  const approve = (card) => card.command({ verb: 'approve', tree: card.task().loop.pause.tree });
  await host.start();
  await Promise.all([first.until('waiting'), second.until('waiting')]);
  const reviewed = first.task().loop.pause.tree;
  await approve(second);
  await second.until('done');
  await approve(first);
  await expect.poll(() => first.task().loop.pause?.tree ?? reviewed).not.toBe(reviewed);
  expect(subjects(host)).toHaveLength(2);
  const rebuilt = first.task().loop.pause.tree;
  await approve(first);
  await first.until('done');
  expect(host.onRemote('rev-parse', 'main^{tree}')).toBe(rebuilt);
});

test.each([
  [
    'a protected branch',
    (host) => host.on('receive', 'echo "error: GH006: Protected branch update failed" >&2; exit 1'),
    /^origin refused the push to main .* GH006: Protected branch update failed\. .*set publish to pull_request/,
  ],
  [
    'a git that is too old to merge',
    (host) => [host.moveBase(), host.on('git', '[ $call != merge-tree ] || exit 129')],
    /takes git 2\.38 or later/,
  ],
  [
    'an identity that is Claude’s',
    (host) => host.repository.git('config', 'user.email', 'noreply@anthropic.com'),
    /would credit Claude/,
  ],
  [
    'a signature that cannot be made',
    ({ repository: { git } }) => [git('config', 'commit.gpgSign', 'true'), git('config', 'gpg.program', 'false')],
    /signing key/,
  ],
])('%s blocks the card, with the reason', async (_, arrange, detail) => {
  const host = await makeLanding();
  const card = await host.seed('t1');
  arrange(host);
  await host.start();
  await card.until('blocked');
  expect(card.failure()).toMatchObject({ cause: 'push_failed', detail: expect.stringMatching(detail) });
  expect([subjects(host).includes('Fix login'), existsSync(card.worktree)]).toEqual([false, true]);
});

test('work whose gates are running when direct is switched off goes to its branch', async () => {
  const host = await makeLanding();
  const card = await host.seed('t1');
  const gate = host.hold();
  host.on('gate', gate.wait);
  await host.start();
  await gate.reached();
  host.control.set({ publish: 'branch' });
  await card.command({ verb: 'edit', fields: { priority: 1 } });
  gate.release();
  await card.until('review');
  const { commit } = card.candidate;
  expect([subjects(host), host.lines('events').slice(1)]).toEqual([
    ['Start'],
    [`passed ${commit}`, `received ${commit}`],
  ]);
});

test('a Cancel at the last moment before the push prevents it', async () => {
  const host = await makeLanding();
  const card = await host.seed('t1');
  const lastCheck = host.hold();
  host.on('git', `case "$*" in *^@) ${lastCheck.wait};; esac`);
  await host.start();
  await lastCheck.reached();
  await card.command({ verb: 'cancel' });
  lastCheck.release();
  await expect.poll(() => card.task().worktree.state).toBe('kept');
  expect([kinds(host), card.task().closed.as]).toEqual([['passed'], 'cancelled']);
});

test.each([
  [
    'direct',
    { closed: { as: 'landed', note: expect.stringMatching(/^Owner cancelled/) }, proof: { outcome: 'proven' } },
  ],
  ['branch', { closed: { as: 'cancelled' }, rounds: [{ candidate: { publication: 'pushed' } }] }],
])('a Cancel during a %s push is too late, and the record says what left', async (publish, record) => {
  const host = await makeLanding({ publish });
  const card = await host.seed('t1');
  const push = host.hold();
  host.on('receive', push.wait);
  await host.start();
  await push.reached();
  await card.command({ verb: 'cancel' });
  await card.until('cancelled');
  push.release();
  await expect.poll(() => card.task().worktree.state).toBe('removed');
  expect(card.task()).toMatchObject(record);
  expect(kinds(host)).toEqual(['passed', 'received']);
});

test('a push whose answer is lost is not repeated, even once the base has been rebased', async () => {
  const host = await makeLanding();
  const card = await host.seed('t1');
  const git = `$real --git-dir ${host.repository.remote}`;
  const copy = `${git} log -1 --format=%B | GIT_AUTHOR_NAME=Other ${git} commit-tree -p main~1 main^{tree}`;
  const rebase = `unset GIT_CONFIG_GLOBAL; ${git} update-ref refs/heads/main $(${copy})`;
  host.on('git', `[ $call != push ] || { $real "$@" >/dev/null; ${rebase}; exit 128; }`);
  await host.start();
  await card.until('done');
  expect([kinds(host), subjects(host)]).toEqual([
    ['passed', 'received'],
    ['Fix login', 'Start'],
  ]);
  expect(card.task().closed.as).toBe('merged');
});

test('an agent cannot push to the base itself, and resolves a conflict with it before its work lands', async () => {
  const contract = 'version: 1\ngates: [{ name: test, argv: [grep, -q, mine, poem] }]\n';
  const repository = { files: { 'loop-contract.yaml': contract, poem: 'first\n' } };
  const host = await startHost({ settings: { publish: 'direct' }, repository });
  const { git, path, remote } = host.repository;
  const config = join(host.sandbox.env.STEWARD_HOME, 'runner.yaml');
  writeFileSync(config, `${readFileSync(config, 'utf8').replace(/^ *allowDirect.*\n/m, '')}    allowDirect: true\n`);

  const handIn = hold(finish('Mine.'));
  const card = await host.run('Write a poem', [
    bash('echo mine > poem && git commit -qam Mine && git push origin HEAD:main'),
    handIn,
    say('Bye.'),
    bash('git fetch -q origin main; git merge origin/main; echo theirs and mine > poem && git commit -qam Both'),
    finish('Both.'),
  ]);
  await expect.poll(() => card.talk.toolResults[0]).toContain('Steward refused this push');
  writeFileSync(join(path, 'poem'), 'theirs\n');
  git('commit', '-am', 'Theirs');
  git('push');
  handIn.release();
  await card.until('done');
  expect(card.talk.prompts.at(-1)).toMatch(/conflict/);
  expect(git('--git-dir', remote, 'log', '--format=%s', 'main')).toBe('Write a poem\nTheirs\nStart');
  expect(git('--git-dir', remote, 'show', 'main:poem')).toBe('theirs and mine');
});
