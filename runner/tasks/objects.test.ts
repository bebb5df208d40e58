import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { scratchFolder } from '../../packages/db/scratch.fixture.ts';
import { writeBlob, writeTree } from './objects.ts';

test('blobs and trees are those that git would write', () => {
  const folder = scratchFolder();
  const env = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: '1' };
  const git = (args, input = '') => execFileSync('git', args, { cwd: folder, env, input, stdio: 'pipe' }).toString();
  expect(() => writeBlob(folder, 'early')).toThrow(`A task could not be written to ${folder}: ENOENT`);
  git(['init', '--bare', '--template=', '--object-format=sha1']);

  const texts = { 'task.md': 'Café 🙂\r\n\0', 'é.md': '', 'Z.md': 'long '.repeat(50_000), 'same.md': '' };
  const tree = new Map();
  for (const [name, text] of Object.entries(texts)) {
    const id = writeBlob(folder, text);
    expect(git(['cat-file', 'blob', id])).toBe(text);
    tree.set(name, { mode: '100644', id });
  }
  tree.set('task', { mode: '040000', id: writeTree(folder, tree) });
  const written = writeTree(folder, tree);
  git(['fsck', '--strict']);
  const listing = [...tree].map(
    ([name, { mode, id }]) => `${mode} ${name === 'task' ? 'tree' : 'blob'} ${id}\t${name}\n`,
  );
  expect(git(['mktree'], listing.join('')).trim()).toBe(written);
});
