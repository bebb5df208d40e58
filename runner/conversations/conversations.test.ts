import { existsSync, mkdirSync, readdirSync, readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { statusOf } from '@steward/core';
import { bash, fail, finish, hang, hold, say, tool } from '@steward/testkit';
import { expect, test } from 'vitest';
import { reported } from '../agents/wire.fixture.ts';
import { startHost } from '../runner.fixture.ts';

const write = (file_path, content) => tool('Write', { file_path, content });
const fileTask = (title, more = {}) =>
  tool('mcp__steward__file_task', { project: 'shop', title, brief: 'Please.', ...more });

async function startWorld({ world = true, top = {}, ...options } = {}) {
  const host = await startHost(options);
  const { repository } = host;
  host.configure(top, { world: typeof world === 'function' ? world(host.sandbox) : world });
  await expect.poll(() => host.duty('world')?.commit).toBeTruthy();
  const accepted = (...args) => repository.git(...(repository.remote ? ['--git-dir', repository.remote] : []), ...args);
  return { ...host, accepted, talk: (marker, ...steps) => host.model.conversation(marker).script(...steps) };
}
const requestsOf = (talk, count) => expect.poll(() => talk.requests.length).toBeGreaterThanOrEqual(count);

test.each([
  ['claude', write('a.md', 'one\n'), write('b.md', 'two\n')],
  ['codex', bash('echo one > a.md'), bash('echo two > b.md')],
])(
  '%s is steered in mid-turn, its edits are one commit before its reply, and it remembers',
  async (agent, first, second) => {
    const host = await startWorld({ settings: { paused: true } });
    const { control } = host;
    expect(await control.say(`/model_family ${agent}`)()).toContain('this conversation uses');
    await control.say('/model deep')();
    const held = hold(first);
    // Codex drops the request that is under way when it is steered.
    const talk = host.talk('Note one', held, first, second, say('Both noted.'), say('I do.'));
    const answer = control.say('Note one');
    await requestsOf(talk, 1);
    const steered = control.say('/and two', { id: 'second' });
    await expect.poll(() => control.wire.join()).toContain('"utteranceId":"second"');
    held.release();
    expect([await answer(), await steered()]).toEqual(['Both noted.', 'Both noted.']);
    expect(host.accepted('log', '--format=%s', 'main')).toBe('Update a.md and 1 more\nStart');
    expect(JSON.stringify(talk.requests.at(-1))).toContain('Owner: /and two');
    expect(talk.requests[0].output_config.effort).toBe('high');

    control.say('/and two', { id: 'second' });
    expect(await control.say('Remember?')()).toBe('I do.');
    expect(await control.say('/model', { conversationId: 'other' })()).toContain('its agent’s own model');
    await control.say('/clear')();
    expect(await control.say('Remember?')()).toBe('Done.');
    expect(reported(host, 'usage').flat().length).toBeGreaterThanOrEqual(3);
    expect(readdirSync(join(host.sandbox.env.STEWARD_HOME, 'work/conversations'))).toEqual([]);
  },
);

test('a conflict is kept and never overwrites, and a cancelled turn leaves nothing', async () => {
  const host = await startWorld({ repository: { remote: false } });
  const { control, repository } = host;
  const last = hold(say('Painted.'));
  const talk = host.talk('Paint', write('colour.md', 'blue\n'), last);
  const answer = control.say('Paint');
  await requestsOf(talk, 2);
  host.talk('Quick', write('colour.md', 'red\n'), say('Red.'));
  expect(await control.say('Quick', { conversationId: 'other' })()).toBe('Red.');
  // As a git leaves it that is killed with its agent.
  writeFileSync(join(repository.path, '.git/worktrees/general/index.lock'), '');
  last.release();
  const [, branch] = /^Painted\.\n\n\(The edits are not in the world, because they conflict.* branch (\S+)\. /.exec(
    await answer(),
  );
  expect([
    readFileSync(join(repository.path, 'colour.md'), 'utf8'),
    repository.git('show', `${branch}:colour.md`),
  ]).toEqual(['red\n', 'blue']);
  repository.git('branch', '-D', branch);
  expect((await host.wish('world')).line).toMatch(/^The world is at \w+\.$/);

  const slow = host.talk('Slowly', write('half.md', 'half'), hang());
  control.say('Slowly', { conversationId: 'third' });
  await requestsOf(slow, 2);
  expect(await control.say('/cancel', { conversationId: 'third' })()).toContain('Cancelled');
  await expect.poll(() => reported(host, 'conversation').at(-1)).toMatchObject({ id: 'third', working: false });
  expect([repository.git('rev-list', '--all', '--count'), control.replied.size]).toEqual(['2', 3]);
});

test('it files a task once across a restart, hears its result, and with nobody there can only propose', async () => {
  const host = await startWorld();
  const { control } = host;
  const steps = [
    fileTask('Elsewhere', { project: 'bank' }),
    fileTask('Mend it'),
    hang(),
    fileTask('Mend it'),
    say('Filed.'),
  ];
  const talk = host.talk('Get it mended', ...steps, fileTask('Follow up'), say('It is mended.'));
  const worker = host.talk('Your task: Mend it', hang());
  const answer = control.say('Get it mended');
  await requestsOf(talk, 3);
  await host.stop();
  await host.start();
  expect(await answer()).toBe('Filed.');
  expect(talk.toolResults[0]).toContain('You can in: shop.');
  const [task, ...others] = control.tasks.values();
  expect([task.owner, task.origin.kind, others]).toEqual(['general', 'conversation', []]);
  expect(talk.prompts.at(-1)).toContain(`You have already filed "Mend it" (${task.id}).`);
  await requestsOf(worker, 1);
  expect(worker.requests[0].tools.map(({ name }) => name).filter((name) => name.includes('task'))).toEqual([]);

  await control.command(task.id, { verb: 'cancel', note: 'Not now' });
  await expect.poll(() => [...control.replied.values()].at(-1)).toMatchObject({ answers: [], text: 'It is mended.' });
  expect(talk.prompts.at(-1)).toContain(`"Mend it" (${task.id}) was cancelled by Owner: Not now.`);
  expect([...control.tasks.values()].map(statusOf)).toEqual(['cancelled', 'proposed']);
});

test('a turn falls back only before a tool has run, and a failed turn’s edits are kept', async () => {
  const providers = ({ env }) => ({
    providers: { order: [{ agent: 'claude' }, { agent: 'codex', home: env.CODEX_HOME }] },
  });
  const host = await startWorld({ configured: providers });
  host.talk('Anyone', fail(500), say('Me.'));
  expect(await host.control.say('Anyone')()).toMatch(
    /^Me\.\n\n\(Claude Code failed: .*500.* Codex answered instead\.\)$/s,
  );
  host.talk('Half', write('half.md', 'half'), fail(500));
  expect(await host.control.say('Half', { conversationId: 'other' })()).toMatch(
    /^Claude Code failed: [^(]*.*the turn did not finish/s,
  );
  expect(host.accepted('rev-list', '--count', 'main')).toBe('1');
});

test('the desk answers each file once, says what is wrong with a bad one, and waits while paused', async () => {
  const host = await startWorld({ settings: { paused: true }, world: ({ root }) => ({ desk: join(root, 'desk') }) });
  const desk = join(host.sandbox.root, 'desk');
  const files = {
    'claimed/left.json': '{"text":"/model"}',
    'inbox/hello.json': '\uFEFF{ "text": "Hello desk", "conversation": "ops", "by": "Kiosk" }\r\n',
    'inbox/half.json': '{"text":"Hel',
    'inbox/wrong.json': '{"text":"Hi","message":"Hi"}',
    'inbox/draft.json.tmp': '{',
  };
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(join(desk, name, '..'), { recursive: true });
    writeFileSync(join(desk, name), text);
    utimesSync(join(desk, name), 0, 0);
  }
  const talk = host.talk('Hello desk', say('Hello.'));
  expect(await host.control.say('Are you there?')()).toBe('Done.');
  expect(existsSync(join(desk, 'replies.jsonl'))).toBe(false);

  host.control.set({ paused: false });
  const replies = () =>
    readFileSync(join(desk, 'replies.jsonl'), 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
  await expect.poll(replies).toMatchObject([
    { version: 1, answers: ['left'], conversation: 'main' },
    { answers: ['half'], error: expect.stringContaining('not valid JSON') },
    { answers: ['wrong'], error: expect.stringContaining('It has message, and its fields are') },
    { answers: ['hello'], conversation: 'ops', text: 'Hello.' },
  ]);
  expect(talk.prompts).toEqual(['Kiosk: Hello desk']);
  expect(['inbox', 'claimed', 'refused'].map((folder) => readdirSync(join(desk, folder)).length)).toEqual([1, 0, 2]);
  expect(host.control.replied.size).toBe(1);
});

test('a conflict goes to the procedure that reconciles, and is let go of once that has been merged', async () => {
  const procedures = [{ name: 'merge-notes', access: 'write', instructions: 'Merge the notes.' }];
  const host = await startWorld({ top: { procedures }, world: { reconcile: 'merge-notes' } });
  const { control, repository } = host;
  const last = hold(say('Painted.'));
  const talk = host.talk('Paint', write('README.md', 'blue\n'), last);
  host.talk('Merge the notes.', bash('echo purple > README.md && git commit -qam Both'), finish('Both.'));
  const answer = control.say('Paint');
  await requestsOf(talk, 2);
  writeFileSync(join(repository.path, 'README.md'), 'red\n');
  repository.git('commit', '-qam', 'Red');
  repository.git('push', '-q');
  last.release();
  expect(await answer()).toContain('A task will reconcile them.');
  const task = () => control.tasks.get(host.duty('world').kept[0].taskId);
  await expect.poll(() => statusOf(task())).toBe('review');
  expect(task().brief).toContain(host.duty('world').kept[0].commit);
  repository.git('push', '-q', 'origin', `origin/${task().branch}:refs/heads/main`);
  await expect.poll(() => host.duty('world').kept).toEqual([]);
  expect(repository.git('branch', '--list', 'steward/kept-*')).toBe('');
});
