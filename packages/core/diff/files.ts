/** What a file's name says about how carefully its change should be read. */
import type { FileFlag } from './diff.ts';

const FLAGGED: [FileFlag, RegExp][] = [
  ['ci', /^\.(github|gitea|forgejo)\/(workflows|actions)\//],
  ['ci', /(^|\/)(\.circleci|\.buildkite|\.woodpecker|\.teamcity|\.husky|\.gitlab\/ci|\.?ci)\//],
  ['ci', /(^|[/.])(gitlab-ci|travis|drone|woodpecker|cirrus|appveyor|pre-commit-config)\.ya?ml$/],
  ['ci', /(^|\/)(Jenkinsfile[^/]*|(azure-pipelines|bitbucket-pipelines|cloudbuild|buildspec|loop-contract)\.ya?ml)$/],
  ['test', /(^|\/)(tests?|specs?|e2e|cypress|testdata|fixtures|__(tests|mocks|snapshots|fixtures)__)\//i],
  ['test', /[._-](tests?|spec|fixture|cy)\.\w+$|\.(snap|feature|bats)$/],
  [
    'test',
    /(^|\/)(test_[^/]*|tests?\.\w+|conftest\.py|pytest\.ini|tox\.ini|phpunit\.xml[^/]*|\.mocharc[^/]*|\.rspec)$/,
  ],
  ['test', /(^|\/)(jest|vitest|playwright|cypress|karma)\.(config|conf|setup|workspace)\.\w+$/],
  ['test', /(Tests?|Spec)(\.(java|kt|cs|swift|scala|php|groovy)$|\/)/],
];

/** A test that is renamed out of the suite is a change to the tests too, so either name counts. */
export function flagOf(path: string, oldPath: string | null): FileFlag | null {
  return FLAGGED.find(([, name]) => name.test(path) || (oldPath !== null && name.test(oldPath)))?.[0] ?? null;
}

const LOCK_FILE =
  /(\.lock(b|file)?|(^|\/)(package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|go\.sum|Package\.resolved|packages\.lock\.json|\.terraform\.lock\.hcl))$/;

export const isLockFile = (path: string): boolean => LOCK_FILE.test(path);

/** The order of a file tree: in each folder, its folders and then its files. */
export function inTreeOrder(a: { path: string }, b: { path: string }): number {
  const [left, right] = [a.path.split('/'), b.path.split('/')];
  const deepest = Math.min(left.length, right.length) - 1;
  const depth = left.findIndex((name, index) => name !== right[index] || index === deepest);
  const [one = '', other = ''] = [left[depth], right[depth]];
  const filesLast = Number(depth === left.length - 1) - Number(depth === right.length - 1);
  return filesLast || Number(one > other) - Number(one < other);
}
