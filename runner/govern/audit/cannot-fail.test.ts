import { expect, test } from 'vitest';
import { faultsIn, packageWith, withGate } from './audit.fixture.ts';

const found = (argv, files) =>
  faultsIn(withGate(argv), files)
    .filter(({ rule }) => rule === 'gate-cannot-fail')
    .map(({ file, line, message }) => `${file}:${line} ${message}`);
const ofScript = (test) =>
  found(['npm', 'test'], { 'package.json': packageWith({ test, soft: 'jest || true', unit: 'jest' }) });

test.each([
  ['jest || true', '`|| true` hides a failure'],
  ['jest || echo "tests failed"', '`|| echo "tests failed"` hides'],
  ['tsc && jest || exit 0', '`|| exit 0` hides'],
  ['cd app && (jest || :)', '`|| :` hides'],
  ['jest; exit 0', 'only its last command counts, and that is `exit 0`'],
  ['jest; echo done', 'only its last command counts'],
  ['exit 0; jest', '`exit 0` checks nothing'],
  ['echo "no tests yet"', '`echo` checks nothing'],
  ['', 'it runs nothing'],
  ['jest 2>&1 | tee test.log', '`| tee` hides a failure'],
  ['jest &', '`&` does not wait'],
  ['if jest; then echo ok; else echo bad; fi', 'no branch of its `if` fails'],
  ['CI=1 npx flake8 --exit-zero', '--exit-zero hides what it finds'],
  ['node -e "process.exit(0)"', '`node -e` checks nothing'],
  ['npm run absent --if-present', 'its script is missing'],
  ['cross-env CI=1 jest --passWithNoTests', 'passes when no test runs'],
])('the script %j cannot fail', (script, why) => {
  expect(ofScript(script)).toEqual([expect.stringMatching(/^package.json:4 /)]);
  expect(ofScript(script)[0]).toContain(why);
});

test.each([
  'jest',
  'echo testing && jest',
  'rm -r coverage || true && jest',
  'npm run soft && npm run unit',
  'jest || exit 1',
  'jest || (echo failed; exit 1)',
  'jest; code=$?; docker compose down; exit $code',
  'jest || exit; echo done',
  'set -e; jest; echo done',
  'set -o pipefail; jest | tee test.log',
  'node cli.js | grep -q ready',
  'if ! jest; then exit 1; fi',
  'for f in test/*.js; do node $f || exit 1; done; echo ok',
  '! grep -r TODO src',
  'test -z "$(gofmt -l .)"',
  'cd web && npm run soft',
  'pnpm --filter web soft',
  'echo "Error: no test specified" && exit 1',
  'node -e "process.exit(require(\'./a\') === 1 ? 0 : 1)"',
  'npm test && npm test',
  'jest "unclosed',
])('the script %j can fail', (script) => {
  expect(ofScript(script)).toEqual([]);
});

test('a fault is shown where it is written, however it is reached', () => {
  const files = {
    'package.json': packageWith({ test: 'yarn soft', soft: 'jest || true', check: './ci/lax.sh' }),
    'ci/lax.sh': '#!/bin/sh\ncd "$(dirname "$0")/.."\npytest\necho finished\n',
    'ci/strict.sh': '#!/bin/bash -e\npytest\necho finished\n',
    Makefile:
      '.PHONY: lax\nlax: quiet\n\t@echo testing\n\n\t-pytest \\\n\t  -q\nquiet:\n\t@true\nstrict:\n\tpytest\n\techo done\nboth: lax strict\n',
  };
  const placeOf = (...argv) => found(argv, files)[0]?.split(' ')[0];
  expect(placeOf('true')).toBe('loop-contract.yaml:4');
  expect(placeOf('bash', '-lc', 'pytest || true')).toBe('loop-contract.yaml:4');
  expect(placeOf('pnpm', 'test')).toBe('package.json:5');
  expect(placeOf('timeout', '60', 'npm', 'run', '-s', 'check')).toBe('ci/lax.sh:4');
  expect(placeOf('make', 'lax')).toBe('Makefile:6');
  const sound = [['sh', '-e', 'ci/lax.sh'], ['./ci/strict.sh'], ['make', 'strict'], ['make', 'both'], ['bun', 'test']];
  expect(sound.flatMap((argv) => found(argv, files))).toEqual([]);
});
