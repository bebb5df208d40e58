/** The checks that a repository has already, as gates. */
import type { Argv, SetupStep } from '@steward/core';
import { MAKEFILES, makeRules, packageScripts } from '../audit/scripts.ts';
import type { Tree } from '../audit/tree.ts';

export type Check = { name: string; argv: Argv };

/** Quick ones first. In each row, the first script that exists is taken. */
const PACKAGE_CHECKS: [name: string, scripts: string[]][] = [
  ['lint', ['lint:ci', 'lint:check', 'lint']],
  ['types', ['typecheck', 'type-check', 'check-types', 'check:types', 'types', 'tsc']],
  ['test', ['test:ci', 'test:run', 'test', 'test:unit', 'check', 'build']],
];

/** npm's placeholder can never pass, a watcher never ends, and a fixer changes the files that it should judge. */
const UNFIT_SCRIPT = /no test specified|--watch(All)?(?![\w=-])|--(fix|write)(?![\w-])/;

function packageTool(tree: Tree): string {
  const declared = /"packageManager"\s*:\s*"(npm|pnpm|yarn|bun)@/.exec(tree.read('package.json') ?? '')?.[1];
  const locked = tree.paths.map((path) => /^(pnpm|yarn|bun)(-lock\.yaml|\.lockb?)$/.exec(path)?.[1]).find(Boolean);
  return locked ?? declared ?? 'npm';
}

function ofPackage(tree: Tree): Check[] {
  const [scripts, tool] = [packageScripts(tree), packageTool(tree)];
  return PACKAGE_CHECKS.flatMap(([name, candidates]): Check[] => {
    const script = candidates.find((one) => scripts.has(one) && !UNFIT_SCRIPT.test(scripts.get(one)?.text ?? ''));
    if (!script) return [];
    // `bun test` is Bun's own runner, and not the script.
    const argv: Argv = script === 'test' && tool !== 'bun' ? [tool, script] : [tool, 'run', script];
    return [{ name: /^(check|build)$/.test(script) ? script : name, argv }];
  });
}

const PYTHON_RUNNERS = { 'uv.lock': 'uv', 'poetry.lock': 'poetry', 'Pipfile.lock': 'pipenv' };
const PYTHON_SETTINGS = /^(pyproject\.toml|setup\.cfg|tox\.ini|pytest\.ini|Pipfile|requirements[\w-]*\.txt)$/;

function ofPython(tree: Tree): Check[] {
  const tests = tree.paths.filter((path) => /(^|\/)(test_[^/]*|[^/]*_test)\.py$/.test(path));
  const [first] = tests;
  if (!first) return [];
  const settings = tree.paths
    .filter((path) => PYTHON_SETTINGS.test(path))
    .map((path) => `${path} ${tree.read(path)}`)
    .join('\n');
  const runner = Object.entries(PYTHON_RUNNERS).find(([lockfile]) => tree.paths.includes(lockfile))?.[1];
  const module = (...words: string[]): Argv =>
    runner ? [runner, 'run', 'python', '-m', ...words] : ['python3', '-m', ...words];
  const usesUnittest =
    !settings.includes('pytest') && tests.slice(0, 20).every((path) => tree.read(path)?.includes('TestCase'));
  const folder = /^tests?(?=\/)/.exec(first)?.[0];
  return [
    ...(settings.includes('[tool.ruff') ? [{ name: 'ruff', argv: module('ruff', 'check') }] : []),
    usesUnittest
      ? { name: 'unittest', argv: module('unittest', 'discover', ...(folder ? ['-s', folder] : [])) }
      : { name: 'pytest', argv: module('pytest') },
  ];
}

const BY_FILE: [file: string, check: Check][] = [
  ['go.mod', { name: 'go-vet', argv: ['go', 'vet', './...'] }],
  ['go.mod', { name: 'go-test', argv: ['go', 'test', './...'] }],
  ['Cargo.toml', { name: 'cargo-test', argv: ['cargo', 'test'] }],
  ['gradlew', { name: 'gradle', argv: ['./gradlew', 'check'] }],
  ['pom.xml', { name: 'maven', argv: ['mvn', '--batch-mode', 'test'] }],
  ['mix.exs', { name: 'mix-test', argv: ['mix', 'test'] }],
  ['.rspec', { name: 'rspec', argv: ['bundle', 'exec', 'rspec'] }],
];

function ofMakefile(tree: Tree): Check[] {
  const targets = MAKEFILES.flatMap((file) => makeRules(tree, file)).flatMap((rule) => rule.targets);
  const test = ['test', 'tests', 'check'].find((target) => targets.includes(target));
  const chosen = test ? ['lint', test].filter((target) => targets.includes(target)) : [];
  return chosen.map((target) => ({ name: `make-${target}`, argv: ['make', target] }));
}

const ofScripts = (tree: Tree): Check[] =>
  tree.paths
    .filter((path) => /^(scripts?\/)?(run[-_])?(tests?|check)\.sh$/.test(path))
    .slice(0, 1)
    .map((path) => ({ name: 'test', argv: [/^#!.*bash/.test(tree.read(path) ?? '') ? 'bash' : 'sh', path] }));

/** A Makefile's own way to test is preferred to a guess from the language. */
export function checksIn(tree: Tree): Check[] {
  const [packaged, made] = [ofPackage(tree), ofMakefile(tree)];
  const guessed = [...ofPython(tree), ...BY_FILE.filter(([file]) => tree.paths.includes(file)).map(([, one]) => one)];
  const onlyRepeatsPackage = guessed.length === 0 && packaged.some(({ name }) => name === 'test');
  const all = [...packaged, ...(made.length > 0 && !onlyRepeatsPackage ? made : guessed)];
  return all.length > 0 ? all : ofScripts(tree);
}

/** For a package that has dependencies and no committed lockfile, and must not be left with a new one. */
export function installWithoutLockfile(tree: Tree): SetupStep | null {
  if (!/"(devD|d)ependencies"\s*:\s*\{\s*"/.test(tree.read('package.json') ?? '')) return null;
  const tool = packageTool(tree);
  return { argv: [tool, 'install', { npm: '--no-package-lock', bun: '--no-save' }[tool] ?? '--no-lockfile'] };
}
