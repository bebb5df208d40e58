import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { parseConfig } from '../checkouts/config.ts';
import { startHost } from '../runner.fixture.ts';
import { runOwnCommand } from './commands.ts';

const checkouts = ['shop', 'blog'].map((project) => ({ project, path: `/code/${project}`, baseBranch: 'main' }));
const load = (commands) =>
  parseConfig('runner.yaml', Buffer.from(stringify({ version: 1, commands, checkouts }))).config;

function hostWith(...declared) {
  const { commands } = load(declared);
  const config = { commands, checkoutOf: (id) => checkouts.find(({ project }) => project === id) };
  const parts = { config, env: { PATH: process.env.PATH }, home: { config: 'runner.yaml' } };
  return (name, words = [], projectId = 'shop') => runOwnCommand(parts, { name, words, projectId });
}

test('words are arguments that no shell reads, and the runner checks them for itself', async () => {
  const run = hostWith(
    { name: 'show', argv: ['printf', '[%s]'], words: 2, projects: ['shop'] },
    { name: 'plain', argv: ['true'] },
  );
  expect(await run('show', ['$(id);', '*'])).toMatchObject({ failure: null, output: '[$(id);][*]', cut: false });
  await expect(run('show', ['-v'])).rejects.toThrow('No word may start with');
  await expect(run('show', ['a', 'b', 'c'])).rejects.toThrow('2 words at most');
  await expect(run('plain', ['a'])).rejects.toThrow('takes nothing');
  await expect(run('show', [], 'blog')).rejects.toThrow('no longer has');
  await expect(run('true')).rejects.toThrow('no longer has');
});

test('output is redacted and bounded, and so is time', async () => {
  const run = hostWith(
    { name: 'loud', argv: ['sh', '-c', 'seq 100000; echo API_KEY=hunter2 >&2; exit 3'] },
    { name: 'slow', argv: ['sleep', '30'], timeout: '1s' },
  );
  const slow = run('slow');
  await expect(run('slow')).rejects.toThrow('running already');
  const { output, ...rest } = await run('loud');
  expect(rest).toMatchObject({ failure: 'it exited with 3', cut: true });
  expect([output.length <= 3500, output.slice(-25)]).toEqual([true, '100000\nAPI_KEY=[redacted]']);
  expect((await slow).failure).toMatch(/did not end within/);
});

test('a whole runner answers for its command, and keeps the owner that a card comes with', async () => {
  const { control } = await startHost({
    configured: () => ({ commands: [{ name: 'greet', argv: ['echo', 'hello'], words: 1 }] }),
  });
  const reply = await control.ask({ ask: 'own_command', name: 'greet', projectId: 'shop', words: ['Ann'] });
  expect(reply).toMatchObject({ failure: null, output: 'hello Ann' });
  const fields = { title: 'Fix', brief: '', priority: 0, agent: null, model: null, permissionMode: null };
  await control.command('owned', { verb: 'propose', number: 1, fields, owner: 'ideas-3fa91c' });
  await expect.poll(() => control.tasks.get('owned')?.owner).toBe('ideas-3fa91c');
});

test.each([
  [{ name: 'pause' }, 'one of Steward’s own'],
  [{ name: 'Up-time' }, 'small letters'],
  [{ argv: ['./deploy'] }, 'absolute path'],
  [{ projects: ['shoop'] }, 'not the project of any checkout'],
  [{ timeout: '5m' }, 'must be from'],
])('%j is refused', (change, complaint) => {
  expect(() => load([{ name: 'uptime', argv: ['uptime'], ...change }])).toThrow(complaint);
});
