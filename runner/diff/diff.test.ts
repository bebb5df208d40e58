import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import { DIFF_LIMITS } from '@steward/core';

import { makeSandbox } from '@steward/testkit';
import { afterAll, expect, test } from 'vitest';
import { diffView } from '../../packages/protocol/diff-link.ts';
import { withholdContent } from '../link/withhold.ts';
import { answerForDiff, readDiff } from './diff.ts';

const sandbox = makeSandbox({ modelUrl: 'http://127.0.0.1:1' });
afterAll(() => sandbox.remove());

const numbered = (count, word = 'line') => Array.from({ length: count }, (_, at) => `${word} ${at + 1}\n`).join('');
const byPath = ({ files }) => Object.fromEntries(files.map((file) => [file.path, file]));
const linesOf = ({ hunks }) => hunks.flatMap(({ lines }) => lines.map(({ sign, text }) => sign + text));
const outline = ({ files }) => files.map(({ change, path, omitted }) => [change, path, omitted ?? []].flat().join(' '));
let cards = 0;

/** A card's worktree, in a repository that starts with `files`. */
function startCard(files = {}) {
  const repository = sandbox.makeRepository(`shop${++cards}`, { files, remote: false });
  const path = join(sandbox.root, `work ${cards}`);
  repository.git('worktree', 'add', '-b', 'steward/1', path);
  const git = (...args) => repository.git('-C', path, ...args);
  const task = {
    ...{ projectId: 'shop', branch: 'steward/1', worktree: { state: 'ready', path }, rounds: [{ candidate: null }] },
    base: { branch: 'main', commit: git('rev-parse', 'HEAD') },
  };
  const checkout = { path: repository.path, baseBranch: 'main', remote: null };
  const parts = {
    env: sandbox.env,
    checkouts: { open: () => ({ checkout, repository: { work: { folder: checkout.path } } }) },
  };
  function write(written, folder = path) {
    for (const [name, content] of Object.entries(written)) {
      fs.mkdirSync(dirname(join(folder, name)), { recursive: true });
      fs.writeFileSync(join(folder, name), content);
    }
  }
  function commit(written = {}, folder = path) {
    write(written, folder);
    git('-C', folder, 'add', '--all');
    git('-C', folder, 'commit', '-m', 'Work');
    return git('-C', folder, 'rev-parse', 'HEAD');
  }
  const finish = (written) =>
    task.rounds.splice(-1, 1, { candidate: { commit: commit(written), publication: 'local' } });
  const read = async (file?) => diffView.parse(await readDiff(parts, task, file));
  return { repository, path, task, parts, git, write, commit, finish, read };
}

test('every kind of change is told apart, and listed in the order of a file tree', async () => {
  const card = startCard({
    'src/cart.ts': numbered(40),
    'src/cart.test.ts': numbered(20, 'test'),
    'gone.txt': 'bye\n',
    'logo.png': '\0old',
    'run.sh': 'ls\n',
    docs: 'A file, for now.\n',
  });
  card.git('mv', 'src/cart.test.ts', 'src/parked.ts');
  card.git('rm', 'gone.txt', 'docs');
  fs.chmodSync(join(card.path, 'run.sh'), 0o755);
  fs.symlinkSync('run.sh', join(card.path, 'link'));
  const cart = numbered(40).replace('line 20\n', 'twenty\n');
  card.finish({ 'src/cart.ts': cart, 'logo.png': '\0new', empty: '', 'docs/index.md': 'one\r\ntwo  ' });

  const diff = await card.read();
  expect(outline(diff)).toEqual([
    'added docs/index.md',
    'modified src/cart.ts',
    'renamed src/parked.ts',
    'deleted docs',
    'added empty',
    'deleted gone.txt',
    'added link',
    'modified logo.png binary',
    'modified run.sh',
  ]);
  expect(byPath(diff)).toMatchObject({
    'docs/index.md': { hunks: [{ lines: [{ text: 'one\r' }, { text: 'two  ', unended: true }] }] },
    'src/cart.ts': { added: 1, removed: 1, flag: null, hunks: [{ oldStart: 17, newStart: 17 }] },
    'src/parked.ts': { oldPath: 'src/cart.test.ts', flag: 'test', hunks: [] },
    link: { newMode: '120000', hunks: [{ lines: [{ text: 'run.sh' }] }] },
    'run.sh': { oldMode: '100644', newMode: '100755', hunks: [] },
  });
  expect(linesOf(byPath(diff)['src/cart.ts']).slice(2, 6)).toEqual([' line 19', '-line 20', '+twenty', ' line 21']);
  expect((await card.read('src/cart.ts')).files.map((file) => linesOf(file).length)).toEqual([41]);
  await expect(card.read('README.md')).rejects.toThrow('not part of this change');
});

test('odd names, and lines that look like a patch, come through as they are, committed or not', async () => {
  const names = ['a b.txt', '"q".txt', 'back\\slash', 'tab\there', 'new\nline', '-rf', ':(glob)*', '日本語', 'end '];
  const patch = ['diff --git a/0 b/0', '++ b/x', '@@ -1 +1 @@', '\\ No newline at end of file'];
  const card = startCard();
  card.write(Object.fromEntries(names.map((name, at) => [name, `${at}\n${patch.join('\n')}\n`])));
  const expected = Object.fromEntries(names.map((name, at) => [name, [at, ...patch].map((line) => `+${line}`)]));
  const read = async () => Object.fromEntries((await card.read()).files.map((file) => [file.path, linesOf(file)]));
  expect(await read()).toEqual(expected);
  card.finish();
  expect(await read()).toEqual(expected);
  expect(outline(await card.read(':(glob)*'))).toEqual(['added :(glob)*']);
});

test('work in progress shows what is uncommitted, and reading it leaves the repository as it was', async () => {
  const card = startCard({ '.gitignore': '.env\n', 'edited.txt': 'a\n', 'deleted.txt': 'b\n' });
  expect(await card.read()).toMatchObject({ source: 'worktree', uncommitted: false, files: [] });
  card.commit({ 'committed.txt': 'c\n' });
  card.write({ 'edited.txt': 'A\n', 'staged.txt': 's\n', 'untracked.txt': 'u\n', '.env': 'KEY=1\n' });
  card.git('add', 'staged.txt');
  card.git('init', 'vendored');
  fs.rmSync(join(card.path, 'deleted.txt'));
  const state = () => [card.git('status', '--porcelain'), card.git('count-objects')];
  const before = state();

  const diff = await card.read();
  expect(diff.uncommitted).toBe(true);
  expect(outline(diff)).toEqual([
    'added committed.txt',
    'deleted deleted.txt',
    'modified edited.txt',
    'added staged.txt',
    'added untracked.txt',
    'added vendored repository',
  ]);
  expect(state()).toEqual(before);
});

test('a candidate is its commit alone, without a base that was merged in, before and after it lands', async () => {
  const card = startCard();
  card.commit({ 'theirs.txt': 'theirs\n' }, card.repository.path);
  card.git('merge', 'main');
  card.finish({ 'mine.txt': 'mine\n' });
  card.write({ 'afterwards.txt': 'late\n' });
  expect(await card.read()).toMatchObject({ source: 'candidate', uncommitted: false, files: [{ path: 'mine.txt' }] });

  card.repository.git('merge', 'steward/1');
  card.repository.git('worktree', 'remove', '--force', card.path);
  expect(outline(await card.read())).toEqual(['added mine.txt']);
});

test('a merge that stopped at a conflict shows the markers, and not the base’s own work', async () => {
  const card = startCard({ 'colour.txt': 'red\n' });
  card.commit({ 'colour.txt': 'green\n', 'theirs.txt': 'theirs\n' }, card.repository.path);
  card.commit({ 'colour.txt': 'blue\n' });
  expect(() => card.git('merge', 'main')).toThrow();
  expect((await card.read()).files.map(linesOf)).toEqual([
    ['+<<<<<<< HEAD', '+blue', '+=======', ' green', '+>>>>>>> main'],
  ]);
});

test('the repository’s settings run no program and hide no change', async () => {
  const card = startCard({ 'a.txt': 'old\n' });
  const marker = join(sandbox.root, 'ran');
  card.write({ '.gitattributes': '*.txt diff=own filter=own\n*.js -diff\n', 'a.txt': 'new\n', 'b.js': 'seen\n' });
  for (const key of ['diff.external', 'diff.own.textconv', 'filter.own.clean', 'core.fsmonitor']) {
    card.git('config', key, `touch ${marker}`);
  }
  const files = byPath(await card.read());
  expect([linesOf(files['a.txt']), linesOf(files['b.js'])]).toEqual([['-old', '+new'], ['+seen']]);
  expect(fs.existsSync(marker)).toBe(false);
});

test('what is huge is named and left out, and keeps nothing else out', async () => {
  const { fileBytes, fileLines, lineChars } = DIFF_LIMITS;
  const card = startCard();
  card.write({
    'a.lock': numbered(fileLines, 'a'),
    'b.txt': numbered(fileLines, 'b'),
    'c.txt': numbered(fileLines, 'c'),
    'heavy.txt': 'x'.repeat(fileBytes + 1),
    'long.txt': numbered(fileLines + 1),
    'wide.txt': `${'x'.repeat(lineChars - 1)}😀 and more\n`,
  });
  const expected = ['a.lock later', 'b.txt', 'c.txt', 'heavy.txt too_large', 'long.txt too_large', 'wide.txt'].map(
    (file) => `added ${file}`,
  );
  expect(outline(await card.read())).toEqual(expected);
  card.finish();
  const diff = await card.read();
  expect(outline(diff)).toEqual(expected);
  expect(byPath(diff)['wide.txt'].hunks[0].lines).toEqual([{ sign: '+', text: 'x'.repeat(lineChars - 1), cut: 11 }]);
  expect(linesOf((await card.read('a.lock')).files[0])).toHaveLength(fileLines);
});

test('files past the limit are counted, and a changed test is not among them', async () => {
  const card = startCard();
  card.write(Object.fromEntries(Array.from({ length: DIFF_LIMITS.files + 2 }, (_, at) => [`data/${at}`, ''])));
  card.write({ 'zoo/last.test.ts': 'skip\n' });
  for (const step of [() => {}, card.finish]) {
    step();
    const { files, unlisted } = await card.read();
    expect([files.length, unlisted, files.at(-1).path]).toEqual([DIFF_LIMITS.files, 3, 'zoo/last.test.ts']);
  }
});

test('no diff leaves a project that ships no content, even one that stopped while it was read', async () => {
  const card = startCard();
  card.finish({ 'secret.txt': 'secret\n' });
  const ask = (shipContent) => {
    const parts = { ...card.parts, tasks: new Map([['1', card.task]]), settings: { of: () => ({ shipContent }) } };
    return answerForDiff(parts, { taskId: '1' });
  };
  expect((await ask(false)).diff).toBeNull();
  const reply = await ask(true);
  expect(outline(reply.diff)).toEqual(['added secret.txt']);
  expect(withholdContent({ type: 'reply', reply }, () => false).reply.diff).toBeNull();
});
