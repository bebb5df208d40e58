/** What the names in and around `node_modules` mean to npm, pnpm, Yarn and Bun. */
import { basename } from 'node:path';
import { isLockFile } from '@steward/core';

/** No package's name starts with a dot. These hold packages or programs, and all others are caches or generated. */
const HOLDERS = new Set(['.bin', '.pnpm', '.store', '.bun', '.deno']);
const CLUTTER = /^(__pycache__|\.DS_Store|@generated)$|\.(log|tsbuildinfo)$/;
/** pnpm's copy of a package of the workspace, which follows that package's source. */
const INJECTED = /(^|@)file\+(?!.*\.(tgz|tar))/;
const GENERATED = /(^|\/)node_modules\/@prisma\/client\/(?!runtime\/)/;

export function isPassedOver(parent: string, name: string, isFolder: boolean): boolean {
  if (CLUTTER.test(name)) return true;
  if (HOLDERS.has(parent) && parent !== '.bin') return !isFolder || INJECTED.test(name);
  return name.startsWith('.') && !HOLDERS.has(name) && (isFolder || parent === 'node_modules');
}

export const isGenerated = (path: string): boolean => GENERATED.test(path);

/** Tests of resolvers and bundlers keep made-up packages. */
export const isFixture = (path: string): boolean =>
  /(^|\/)(_*fixtures?_*|testdata)\/(.*\/)?node_modules(\/|$)/.test(path.replace(/(?<=(^|\/)node_modules)\/.*/s, ''));

export const isPatch = (path: string): boolean => /\.(patch|diff)$/.test(path);

export const decidesInstall = (path: string): boolean =>
  !path.split('/').includes('node_modules') &&
  (isLockFile(path) ||
    isPatch(path) ||
    /^(package\.json|pnpm-workspace\.yaml|\.npmrc|\.yarnrc(\.yml)?|\.pnpmfile\.[cm]js)$/.test(basename(path)));

/** The innermost package that a path is in. `file` is empty for the package's own entry, such as a link. */
export function placeOf(path: string): { folder: string; name: string; file: string } {
  const [, folder = '', name = '', file = ''] =
    path.match(/^((?:.*\/)?node_modules\/((?:@[^/]+\/)?[^/]+))(?:\/(.*))?$/s) ?? [];
  return { folder, name, file };
}
