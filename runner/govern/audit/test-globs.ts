/** Which files are tests, and the globs that would forbid them. */
import { flagOf } from '@steward/core';

/** A `specs` folder often holds prose, and an `api-spec.yaml` is no test either. */
const DOCUMENT = /\.(mdx?|rst|pdf)$|[._-]spec\.(ya?ml|json)$/;

export const isTest = (path: string): boolean => flagOf(path, null) === 'test' && !DOCUMENT.test(path);

const TEST_FOLDER = /(?:^|\/)(tests?|specs?|e2e|cypress|testdata|fixtures|__(?:tests|mocks|snapshots|fixtures)__)\//i;

const BY_NAME: [name: RegExp, glob: string][] = [
  [/\.(tests?|spec|fixture|cy)\.\w+$/, '**/*.$1.*'],
  [/([_-](?:tests?|spec))\.(\w+)$/, '**/*$1.$2'],
  [/\.(snap|feature|bats)$/, '**/*.$1'],
  [/(?:^|\/)test_[^/]*\.(\w+)$/, '**/test_*.$1'],
  [/(?:^|\/)(conftest\.py)$/, '**/$1'],
];

function globOf(path: string): string {
  const folder = TEST_FOLDER.exec(path);
  if (folder) return `${folder.index === 0 ? '' : '**/'}${folder[1]}/**`;
  for (const [name, glob] of BY_NAME) {
    const [ending] = name.exec(path) ?? [];
    if (ending) return ending.replace(name, glob);
  }
  // Swift and .NET keep a project's tests in a folder such as ShopTests.
  return path.replace(/[*[\]{}!\\\p{Cc}]/gu, '?').replace(/(?<=(Tests?|Spec)\/).*/, '**');
}

/** A few globs that cover these tests, and the next ones to be written like them. */
export function globsOfTests(paths: string[]): string[] {
  const globs = new Set(paths.map(globOf));
  return [...globs].filter((glob) => !globs.has(`**/${glob}`)).sort();
}
