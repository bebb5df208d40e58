/** Whether a link, or an entry of `.bin`, is one that a package manager would have made. */
import { existsSync } from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { readBytes } from '../../../host/files.ts';
import { orNull, realPathOf, statsOf, withFolders } from '../paths.ts';
import { manifestIn } from './scan.ts';

/** What pnpm's little script starts, if starting one program is all that it does. */
function programOfShim(shim: string): string | null {
  const script = orNull(() => readBytes(shim).toString()) ?? '';
  const started = (script.match(/^\s*exec .*/gm) ?? []).map(
    (line) => line.match(/"\$basedir\w*\/([^"]+)"\s+"\$@"/)?.[1],
  );
  const [program] = started;
  if (!program || started.some((other) => other !== program) || /(^|[;&|])\s*exit(?! \$\?)/m.test(script)) return null;
  return resolve(dirname(shim), program);
}

/** `isAccountedFor` says whether a package's folder is installed or belongs to the workspace. */
export function isDeclaredProgram(
  worktree: string,
  path: string,
  isAccountedFor: (folder: string) => boolean,
): boolean {
  const entry = join(worktree, path);
  const target = statsOf(entry)?.isSymbolicLink() ? entry : programOfShim(entry);
  if (!target) return false;
  if (!existsSync(target)) return true;
  const program = realPathOf(target);
  return ['.', ...withFolders(dirname(relative(worktree, program)))].filter(isAccountedFor).some((folder) => {
    const { name, bin } = manifestIn(join(worktree, folder));
    const declared = typeof bin === 'string' ? { [basename(String(name))]: bin } : bin;
    // A package may name a folder of programs instead.
    if (!declared) return basename(program) === basename(path) && dirname(program) !== join(worktree, folder);
    return Object.entries(declared).some(
      ([command, file]) =>
        basename(command) === basename(path) && realPathOf(join(worktree, folder, String(file))) === program,
    );
  });
}
