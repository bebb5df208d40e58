import { expect, onTestFinished, test } from 'vitest';
import { makeHost } from '../steward.fixture.ts';

test('audit exits 1 on findings, in any format, and 0 once they are put right or accepted', async () => {
  const { sandbox, run, remove } = await makeHost();
  onTestFinished(remove);
  const files = { Makefile: 'test:\n\tnode --test\n', 'test/a.js': '' };
  const { path: cwd } = sandbox.makeRepository('shop', { files, trusted: false });
  const govern = (...args) => run(['govern', ...args], { cwd });

  const before = await govern('audit', '--sarif');
  expect(before.exitCode).toBe(1);
  expect(JSON.parse(before.stdout)).toMatchObject({
    version: '2.1.0',
    runs: [{ results: [{ ruleId: 'no-contract' }] }],
  });
  expect((await govern('init')).stdout).toMatch(/Gates +make test.*git add loop-contract.yaml/s);
  expect(await govern('audit', '--ignore', 'editable-tests')).toMatchObject({ exitCode: 0, stdout: 'No findings.' });
});
