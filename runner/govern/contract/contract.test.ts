import { createHash } from 'node:crypto';
import { rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parseConfig } from '../../checkouts/config.ts';
import { EXAMPLE, repositoryWith } from './contract.fixture.ts';
import { contractAt, parseContract, pinContract } from './index.ts';

const parse = (text) => parseContract('loop-contract.yaml', Buffer.from(text));

test('every field is read', () => {
  expect(parse(EXAMPLE)).toEqual({
    version: 1,
    goal: 'Make the parser tests pass',
    maker: 'claude',
    setup: [{ argv: ['npm', 'ci'] }],
    gates: [{ name: 'test', argv: ['npm', 'test'], timeoutSeconds: 600 }],
    reviews: [{ name: 'judge', agent: 'codex', model: null, rubric: '...', rubricFile: null }],
    limits: { iterations: 8, noProgress: 2, runUsd: 5, runTokens: null, minutes: null },
    forbiddenPaths: ['.github/**'],
    ack: 'never',
  });
});

test('a field that is left out, or left empty, has its default', () => {
  const limits = { iterations: 8, noProgress: 2, runUsd: null, runTokens: null, minutes: null };
  const lists = { gates: [], reviews: [], forbiddenPaths: [] };
  const defaults = { version: 1, goal: null, maker: null, setup: null, limits, ack: 'never', ...lists };
  expect(parse('version: 1')).toEqual(defaults);
  expect(parse('version: 1\ngoal:\nsetup:\ngates:\nlimits:\nack:\n')).toEqual(defaults);
  expect(parse('version: 1\nsetup: []').setup).toEqual([]);
});

test('a word means what was typed, although YAML would make it a number', () => {
  const { gates, maker } = parse(
    'version: 1\nmaker: { argv: [sleep, 5] }\ngates: [{ name: 1, argv: [true, 3.10, 0755, 1e3, null, ~, ""] }]',
  );
  expect(maker).toEqual({ argv: ['sleep', '5'] });
  expect(gates).toEqual([{ name: '1', argv: ['true', '3.10', '0755', '1e3', 'null', '~', ''], timeoutSeconds: 600 }]);
});

test.each(['rubricFile: ./.codex/critic.toml', 'rubric: .codex/critic.toml'])('%s names a file', (field) => {
  const [review] = parse(EXAMPLE.replace('rubric: ...', field)).reviews;
  expect(review).toMatchObject({ rubric: null, rubricFile: '.codex/critic.toml' });
});

test.each([
  ['gates', 'gate', 'line 5: gate is not a known field. Did you mean gates?'],
  ['forbiddenPaths', 'forbidden_paths', 'line 8: forbidden_paths is not a known field. Did you mean forbiddenPaths?'],
  ['timeoutSeconds', 'timeout', 'line 5: gates.0.timeout is not a known field. Did you mean timeoutSeconds?'],
  ['test, argv', 'test, command', 'line 5: gates.0.command is not a known field. Did you mean argv?'],
  ['iterations', 'maxIterations', 'line 7: limits.maxIterations is not a known field. Did you mean iterations?'],
  ['ack: never', 'minutes: 30', 'line 9: minutes is not a known field. It belongs under limits.'],
  ['ack: never', 'colour:\n\n  - red', 'line 9: colour is not a known field. The fields here are version, goal,'],
  ['runUsd: 5', 'ack: never', 'line 7: limits.ack is not a known field. It belongs at the top, not indented.'],
  [
    'rubric: ...',
    'rubric: No hacks, no stubs',
    'reviews.0.no stubs is not a known field. Inside { }, a text with a comma',
  ],
  ['ack: never', 'ack: on-pass', 'line 9: ack must be one of: never, on_pass, each_iteration. Did you mean on_pass?'],
  ['maker: claude', 'maker: cluade', 'or a program, such as { argv: [./agent.sh] }. Did you mean claude?'],
  ['maker: claude', 'maker: { args: [x] }', 'line 3: maker.args is not a known field. Did you mean argv?'],
  ['[npm, test]', 'make check', 'line 5: gates.0.argv must be a list of words, such as [make, check].'],
  ['[npm, test]', '"a && b"', 'must be a list of words, such as [sh, -c, "a && b"].'],
  ['[npm, test]', '[npm test]', 'line 5: gates.0.argv needs a comma between its words, as in [npm, test].'],
  ['[npm, test]', '[a, &&, b]', 'line 5: && needs a shell'],
  ['[npm, test]', '[]', 'line 5: gates.0.argv is empty.'],
  ['600 }', '600 },\n  { name: test, argv: [x] }', 'line 6: gates.1.name repeats "test". Rename one.'],
  [', rubric: ...', '', 'line 6: reviews.0 needs a rubric, or a rubricFile.'],
  ['rubric: ...', 'rubric: x, rubricFile: x.md', 'line 6: reviews.0 has a rubric and a rubricFile.'],
  ['rubric: ...', 'rubricFile: ../x.md', 'line 6: reviews.0.rubricFile must be inside the repository.'],
  ['runUsd: 5', 'runUsd: $5', 'line 7: limits.runUsd must be a number of dollars above 0'],
  ['runUsd: 5', 'runUsd: 2,50', 'line 7: limits.50 is not a known field. A number takes a point'],
  ['iterations: 8', 'iterations: "8"', 'must be a whole number from 1 to 200. Take away its quotes.'],
  ['".github/**"', '**/*.snap', 'line 8: **/*.snap names no anchor. If it is text, put it in quotes.'],
  ['".github/**"', '!docs/**', 'line 8: a text that starts with ! needs quotes.'],
  ['".github/**"', 'tests\\**', 'line 8: forbiddenPaths.0 must use / between folders.'],
  ['".github/**"', '“.github/**”', 'line 8: forbiddenPaths.0 has curly quotes.'],
  ['[".github/**"]', '\n  - docs, tests', 'line 9: forbiddenPaths.0 has a comma and a space in it.'],
  ['Make the', 'Fix: the', 'line 2: check the indentation here. A text with ": " in it needs quotes.'],
  ['ack: never', 'gates: []', 'line 9: this field is given twice.'],
  ['version: 1', 'version: 2\nnovelty: 1', 'line 1: version must be the number 1.'],
  ['version: 1\n', '', 'line 1: version is missing.'],
])('%j changed to %j is refused with its line and the remedy', (from, to, message) => {
  expect(() => parse(EXAMPLE.replace(from, to))).toThrow(message);
});

test('a forbidden path keeps what anchors it', () => {
  expect(parse('version: 1\nforbiddenPaths: [./a, /b, c/, "!c/d"]').forbiddenPaths).toEqual([
    './a',
    '/b',
    'c/',
    '!c/d',
  ]);
});

test('anchors that multiply are refused, not expanded', () => {
  const levels = Array.from({ length: 9 }, (_, n) => `a${n + 1}: &a${n + 1} [${`*a${n}, `.repeat(9)}]`);
  expect(() => parse(`a0: &a0 [x]\n${levels.join('\n')}`)).toThrow('its anchors cannot be expanded');
});

test('a contract is read from its commit, and pinned by its bytes', async () => {
  const { git, commit } = repositoryWith({ 'src/a.js': '' });
  expect(await contractAt(git, 'HEAD')).toBeNull();
  const path = join(git.folder, 'loop-contract.yaml');

  for (const bytes of [Buffer.from(EXAMPLE), Buffer.from(`\uFEFF${EXAMPLE}`, 'utf16le')]) {
    commit({ 'loop-contract.yaml': bytes });
    writeFileSync(path, 'version: 1');
    const hash = createHash('sha256').update(bytes).digest('hex');
    const pinned = await contractAt(git.in(join(git.folder, 'src')), 'HEAD');
    expect(pinned).toEqual({ contract: parse(EXAMPLE), hash, source: 'repository' });
  }

  commit({ 'loop-contract.yaml': EXAMPLE + '#'.repeat(200_000) });
  await expect(contractAt(git, 'HEAD')).rejects.toThrow('is larger than 128 KB');
  rmSync(path);
  commit({ 'loop-contract.yml': EXAMPLE });
  await expect(contractAt(git, 'HEAD')).rejects.toThrow('Rename it to loop-contract.yaml');
  symlinkSync('loop-contract.yml', path);
  commit({});
  await expect(contractAt(git, 'HEAD')).rejects.toThrow('is a link or a folder');
  await expect(contractAt(git, 'f'.repeat(40))).rejects.toThrow('git ls-tree failed');
});

test('runner.yaml can hold a contract, whose hash follows its meaning alone', () => {
  const head = 'version: 1\ncheckouts:\n  - project: shop\n    path: /srv/shop\n    baseBranch: main\n    contract:\n';
  const checkoutWith = (contract) =>
    parseConfig('runner.yaml', Buffer.from(head + contract.replace(/^/gm, '      '))).config.checkouts[0];
  const hashOf = (contract) => pinContract(checkoutWith(contract).contract).hash;

  expect(checkoutWith(EXAMPLE)).toMatchObject({ contract: parse(EXAMPLE), allowDirect: false });
  expect(hashOf(EXAMPLE.split('\n').reverse().join('\n# a comment\n'))).toBe(hashOf(EXAMPLE));
  expect(hashOf(EXAMPLE.replace('600', '601'))).not.toBe(hashOf(EXAMPLE));
  expect(() => checkoutWith(EXAMPLE.replace('gates', 'gaets'))).toThrow(
    'line 11: checkouts.0.contract.gaets is not a known field. Did you mean gates?',
  );
});
