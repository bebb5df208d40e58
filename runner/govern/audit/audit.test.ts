import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { EXAMPLE, repositoryWith } from '../contract/contract.fixture.ts';
import { faultsIn, packageWith, withGate } from './audit.fixture.ts';
import { auditRepository, sarifOf } from './index.ts';

const summary = (findings) => findings.map(({ file, line, rule }) => `${file}:${line} ${rule}`);
const TOKEN = `ghp_${'a1B2'.repeat(9)}`;

test('a sound contract has no finding', () => {
  const files = { 'package.json': packageWith({ test: 'vitest run' }), 'specs/plan.md': '', 'api-spec.yaml': '' };
  expect(faultsIn(EXAMPLE, files)).toEqual([]);
});

test.each([
  [/^gates:.*/m, 'gates: []', '5 no-objective-gate'],
  ['[npm, test]', '[sh, -c, "claude -p \'Is it good?\' | grep -q YES"]', '5 no-objective-gate'],
  ['[npm, test]', '[npm, test, "&&", npm, run, lint]', '5 gate-needs-shell'],
  ['[npm, test]', '[CI=1, npm, test]', '5 gate-needs-shell'],
  [', runUsd: 5', '', '7 missing-limit'],
  ['agent: codex', 'agent: claude', '6 same-family-judge'],
  [/maker: claude(.*)agent: codex/s, '$1agent: claude', '6 same-family-judge'],
  ['rubric: ...', 'rubricFile: gone.md', '6 invalid-contract'],
  ['maker: claude', 'maker: { argv: [./agent] }', '7 invalid-contract'],
  ['[npm, test]', '[sh, -c, "until make; do codex exec fix; done"]', '5 unbounded-loop'],
  ['[npm, ci]', `[npm, ci, --token=${TOKEN}]`, '4 secret-in-gate'],
])('%s changed to %j is found', (from, to, finding) => {
  expect(summary(faultsIn(EXAMPLE.replace(from, to)))).toEqual([`loop-contract.yaml:${finding}`]);
});

test('tests and gate scripts that the maker may edit are found, and the fix that is offered works', () => {
  const tests = ['src/a.test.ts', 'tests/b.py', 'go/c_test.go', 'app/[id]/test.js', 'ShopTests/Cart.swift'];
  const files = { 'check.sh': 'make', 'src/a.ts': '', ...Object.fromEntries(tests.map((path) => [path, ''])) };
  const contract = withGate(['./check.sh']);
  const [{ message, fix }] = faultsIn(contract, files);
  expect(message).toBe('The maker could turn a gate green by editing check.sh or 5 more like it.');
  const globs = '"check.sh", "**/*.test.*", "**/*_test.go", "ShopTests/**", "app/?id?/test.js", "tests/**"';
  expect(fix).toContain(`Add to forbiddenPaths: ${globs}. That forbids new tests too.`);
  expect(faultsIn(`${contract}forbiddenPaths: [${globs}]`, files)).toEqual([]);
});

test.each([
  [['env', `GITHUB_TOKEN=${TOKEN}`, 'make'], 'has a secret written in it'],
  [['./e2e', '--password', 'hunter2hunter2'], 'has a secret written in it'],
  [['./e2e', 'postgres://app:hunter2@db.example.com/app'], 'has a secret written in it'],
  [['npm', 'run', 'live'], 'has a secret written in it'],
  [['sh', '-c', 'curl -H "Authorization: Bearer $API_TOKEN" "$URL"'], 'reads $API_TOKEN'],
  [['sh', '-c', 'STRIPE_KEY=$STRIPE_KEY jest'], 'reads $STRIPE_KEY'],
  [['env', 'JWT_SECRET=test-secret', 'DATABASE_URL=postgres://app:app@localhost/app', 'jest'], undefined],
  [['sh', '-c', 'jest --root "$PWD" --maxTokens=4096 tokens.test.js'], undefined],
  [['sh', '-c', 'TOKEN=$(./mint); ./e2e "$TOKEN"'], undefined],
  [['sh', '-c', 'jest && if [ -n "$CODECOV_TOKEN" ]; then codecov -t "$CODECOV_TOKEN"; fi'], undefined],
])('secrets in %j: %s', (argv, said) => {
  const findings = faultsIn(withGate(argv), { 'package.json': packageWith({ live: `KEY=${TOKEN} jest` }) });
  expect(findings.map(({ message }) => message)).toEqual(said ? [expect.stringContaining(said)] : []);
  expect(JSON.stringify(findings)).not.toMatch(/ghp_|hunter2/);
});

test('an audit reads what is not committed yet, from any folder, and runs none of it', async () => {
  const loop = 'touch ran\nwhile true; do claude -p go; done\n';
  const { cwd, env, git } = repositoryWith({ '.gitignore': 'ignored.sh', 'ignored.sh': loop, 'my tools/go.sh': loop });
  writeFileSync(join(cwd, 'monitor'), '#!/bin/sh\ntouch ran', { mode: 0o755 });
  await git.run(['config', 'core.fsmonitor', './monitor']);
  const audit = (contract) => {
    if (contract) writeFileSync(join(cwd, 'loop-contract.yaml'), contract);
    return auditRepository(join(cwd, 'my tools'), env);
  };

  expect(summary(await audit())).toEqual(['loop-contract.yaml:1 no-contract', 'my tools/go.sh:2 unbounded-loop']);
  expect(summary(await audit(withGate(['touch', 'ran'])))[0]).toBe('loop-contract.yaml:4 gate-cannot-fail');
  expect(JSON.stringify(await audit(EXAMPLE.replace('[npm, test]', `e2e ${TOKEN}`)))).not.toContain(TOKEN);
  const [{ results, tool }] = sarifOf(await audit(EXAMPLE.replace('gates', 'gate')), '1.2.3').runs;
  expect(results).toMatchObject([
    { level: 'error', message: { text: 'gate is not a known field. Did you mean gates?' } },
    { locations: [{ physicalLocation: { artifactLocation: { uri: 'my%20tools/go.sh' }, region: { startLine: 2 } } }] },
  ]);
  expect(results.map(({ ruleIndex }) => tool.driver.rules[ruleIndex].id)).toEqual([
    'invalid-contract',
    'unbounded-loop',
  ]);
  expect(existsSync(join(cwd, 'ran'))).toBe(false);
});
