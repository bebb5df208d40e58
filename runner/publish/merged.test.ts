import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { makeSandbox } from '@steward/testkit';
import { expect, onTestFinished, test } from 'vitest';
import { Git } from '../host/git.ts';
import { isMerged } from './merged.ts';

const poem = (first, last) => `${first}\n${'middle\n'.repeat(9)}${last}\n`;

test.each([
  ['merged', true, (git) => git('merge', '--no-ff', '--no-edit', 'work')],
  ['rebased', true, (git) => git('cherry-pick', 'work~1', 'work')],
  ['squashed', true, (_, __, squash) => squash()],
  [
    'squashed beside another change to its file',
    true,
    (_, commit, squash) => [commit('poem', poem('first', 'theirs')), squash()],
  ],
  ['squashed and then changed again', true, (_, commit, squash) => [squash(), commit('poem', 'all new')]],
  ['not merged', false, () => {}],
  ['not merged, with its file changed', false, (_, commit) => commit('poem', poem('first', 'theirs'))],
  ['half merged', false, (git) => git('cherry-pick', 'work~1')],
])('a branch that was %s counts as merged: %s', async (_, merged, land) => {
  const sandbox = makeSandbox({ modelUrl: '' });
  onTestFinished(sandbox.remove);
  const { path, git } = sandbox.makeRepository('shop', { remote: false, files: { poem: poem('first', 'last') } });
  function commit(file, text) {
    writeFileSync(join(path, file), text);
    git('add', '.');
    git('commit', '-m', file);
  }
  git('switch', '-c', 'work');
  commit('poem', poem('mine', 'last'));
  commit('extra', 'more');
  git('switch', 'main');
  commit('unrelated', 'change');
  land(git, commit, () => [git('merge', '--squash', 'work'), git('commit', '-m', 'Squash')]);
  expect(await isMerged(new Git(path, sandbox.env), git('rev-parse', 'work'), git('rev-parse', 'main'))).toBe(merged);
});
