import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import which from 'which';
import { packageWith, treeOf } from '../audit/audit.fixture.ts';
import { auditRepository } from '../audit/index.ts';
import { repositoryWith } from '../contract/contract.fixture.ts';
import { parseContract } from '../contract/index.ts';
import { checksIn } from './checks.ts';
import { draftContract, writeDraft } from './index.ts';

/** A repository on a host that has git and these agents, and no others. */
function hostWith(files, agents) {
  const { cwd, env } = repositoryWith(files);
  const PATH = join(cwd, '.git/bin');
  mkdirSync(PATH);
  symlinkSync(which.sync('git'), join(PATH, 'git'));
  for (const agent of agents) writeFileSync(join(PATH, agent), '', { mode: 0o755 });
  return { cwd, env: { ...env, PATH } };
}

const scripts = (all) => ({ 'package.json': packageWith(all) });

test.each([
  [scripts({ test: 'jest', lint: 'eslint .', typecheck: 'tsc' }), 'npm run lint; npm run typecheck; npm test'],
  [{ ...scripts({ test: 'jest' }), 'yarn.lock': '' }, 'yarn test'],
  [{ ...scripts({ test: 'vitest' }), 'bun.lock': '' }, 'bun run test'],
  [scripts({ test: 'jest --watch', 'test:unit': 'jest', lint: 'eslint --fix .' }), 'npm run test:unit'],
  [scripts({ test: 'echo "Error: no test specified" && exit 1' }), ''],
  [{ 'package.json': '{ broken' }, ''],
  [
    { 'pyproject.toml': '[tool.ruff]', 'uv.lock': '', 'tests/test_a.py': '' },
    'uv run python -m ruff check; uv run python -m pytest',
  ],
  [{ 'tests/test_a.py': 'class A(unittest.TestCase):' }, 'python3 -m unittest discover -s tests'],
  [{ 'go.mod': '', 'Cargo.toml': '' }, 'go vet ./...; go test ./...; cargo test'],
  [{ 'go.mod': '', Makefile: 'GO := go\nlint:\n\tvet\ntest: lint\n\t$(GO) test\n' }, 'make lint; make test'],
  [{ 'scripts/test.sh': '#!/usr/bin/env bash\n' }, 'bash scripts/test.sh'],
])('%j is checked by %j', (files, commands) => {
  expect(
    checksIn(treeOf(files))
      .map(({ argv }) => argv.join(' '))
      .join('; '),
  ).toBe(commands);
});

test('a first contract leaves only the tests open, and replaces another only when told to', async () => {
  const host = hostWith(
    {
      ...scripts({ test: 'sh scripts/ci.sh', lint: 'eslint . || true' }),
      'scripts/ci.sh': 'vitest run',
      'pnpm-lock.yaml': '',
      'src/cart.test.ts': '',
      '.github/workflows/ci.yml': '',
      '.codex/agents/verifier.toml': 'developer_instructions = "Be strict."',
    },
    ['claude', 'codex'],
  );
  const goal = 'Fix: the #1 "bug"\n  and more';
  const draft = await draftContract({ ...host, cwd: join(host.cwd, 'src'), goal });
  writeDraft(draft, { replace: false });
  const path = join(host.cwd, 'loop-contract.yaml');

  expect(parseContract('contract', readFileSync(path))).toMatchObject({
    goal,
    maker: 'claude',
    setup: [{ argv: ['pnpm', 'install', '--frozen-lockfile'] }],
    gates: [{ name: 'test', argv: ['pnpm', 'test'] }],
    reviews: [{ name: 'verifier', agent: 'codex', rubricFile: '.codex/agents/verifier.toml' }],
    limits: { runUsd: 5, minutes: 60 },
    forbiddenPaths: ['.github/**', 'scripts/ci.sh'],
  });
  expect(draft.notes[0]).toBe('`pnpm run lint` is left out, because it cannot fail: `|| true` hides a failure.');
  expect(await auditRepository(host.cwd, host.env)).toMatchObject([{ rule: 'editable-tests' }]);

  writeFileSync(path, 'mine');
  expect(() => writeDraft(draft, { replace: false })).toThrow('is there already');
  expect(readFileSync(path, 'utf8')).toBe('mine');
  writeDraft(draft, { replace: true });
  expect(readFileSync(path, 'utf8')).toBe(draft.text);
});

test.each([
  [scripts({ test: 'node --test' }), []],
  [{ ...scripts({ test: 'sh test/run.sh' }), 'test/run.sh': 'node --test' }, ['test/run.sh']],
])('tests may be written until their patterns are uncommented: %j', async (files, forbiddenPaths) => {
  const host = hostWith({ ...files, 'test/cart.js': '' }, ['claude']);
  const draft = await draftContract(host);
  expect(draft.contract.forbiddenPaths).toEqual(forbiddenPaths);
  expect(draft.notes).toEqual([expect.stringContaining('may add tests')]);

  writeDraft({ ...draft, text: draft.text.replace(/^# (?=forbiddenPaths| {2}- test)/gm, '') }, { replace: false });
  expect(await auditRepository(host.cwd, host.env)).toEqual([]);
});

test('with nothing to go by, it invents no gate, and its examples are valid', async () => {
  const { contract, notes, text } = await draftContract(hostWith({ 'README.md': '' }, []));
  expect(contract).toMatchObject({ maker: null, setup: null, gates: [], limits: { runUsd: null } });
  expect(notes).toEqual([expect.stringContaining('There is no gate'), expect.stringContaining('no maker is named')]);
  const uncommented = text.replace(/# (?=\w+:| {2}- )/g, '');
  expect(parseContract('contract', Buffer.from(uncommented))).toMatchObject({
    gates: [{}],
    reviews: [{}],
    setup: [{}],
  });
});
