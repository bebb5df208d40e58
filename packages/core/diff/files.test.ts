import fc from 'fast-check';
import { expect, test } from 'vitest';
import { flagOf, inTreeOrder, isLockFile } from './files.ts';

const FLAGS = [
  ['ci', '.github/workflows/test.yml .gitlab-ci.yml .circleci/config.yml Jenkinsfile loop-contract.yaml ci/run.sh'],
  ['test', 'a.test.ts a_test.go test_a.py conftest.py spec/a_spec.rb e2e/a.ts __snapshots__/a.snap vitest.config.ts'],
  ['test', 'src/CartTest.java Shop.Tests/Cart.cs'],
  [null, 'src/latest.ts contest.py src/inspect.rs attestation/a.go pci/bus.c .github/CODEOWNERS docs/testing.md'],
];

test('tests and CI files are known by name, and names that only resemble them are not', () => {
  for (const [flag, paths] of FLAGS) {
    for (const path of paths.split(' ')) expect(flagOf(path, null), path).toBe(flag);
  }
  expect(flagOf('src/parked.ts', 'src/cart.test.ts')).toBe('test');
});

test('lock files are known by name', () => {
  expect(['web/package-lock.json', 'Cargo.lock', 'lock.ts', 'go.sum', 'clock'].filter(isLockFile)).toEqual([
    'web/package-lock.json',
    'Cargo.lock',
    'go.sum',
  ]);
});

const sorted = (paths) =>
  paths
    .map((path) => ({ path }))
    .toSorted(inTreeOrder)
    .map(({ path }) => path);

test('folders come before files, even a folder that took a file’s name, whatever order they are given in', () => {
  const inOrder = ['a/b/c', 'a/b', 'a/z', 'a-b/c', 'z/a', 'a', 'b'];
  const shuffled = fc.shuffledSubarray(inOrder, { minLength: inOrder.length });
  fc.assert(
    fc.property(shuffled, (paths) => void expect(sorted(paths)).toEqual(inOrder)),
    { seed: 1 },
  );
});
