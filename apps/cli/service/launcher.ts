/** The `steward` that a service starts and, on a work host, a person types. Its path is the same whatever the version. */
import { existsSync, lstatSync, mkdirSync, readlinkSync, realpathSync, rmSync, symlinkSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { quoteWord } from '@steward/core';
import { keepFile } from '../kept-file.ts';

export const launcherPath = (home: string): string => join(home, 'bin/steward');
const linkPath = (): string => join(homedir(), '.local/bin/steward');

export function writeLauncher(home: string, entry: string): void {
  const script = `#!/bin/sh
# Written by Steward. Installing again replaces it.
[ -n "\${STEWARD_HOME:-}" ] || export STEWARD_HOME=${quoteWord(home)}
node=${quoteWord(process.execPath)}
# An upgrade of Node may have moved it.
[ -x "$node" ] || node=node
exec "$node" ${quoteWord(entry)} "$@"
`;
  keepFile(launcherPath(home), script, 0o700);
}

const isOurLink = (home: string): boolean =>
  Boolean(lstatSync(linkPath(), { throwIfNoEntry: false })?.isSymbolicLink()) &&
  readlinkSync(linkPath()) === launcherPath(home);

/**
 * Another `steward` is neither replaced nor hidden, and the shell's own files are left alone. `entry` is what the launcher
 * runs. Returns what a person must know.
 */
export async function offerCommand(home: string, entry: string): Promise<string | null> {
  const { findProgram } = await import('@steward/runner');
  const launcher = launcherPath(home);
  const itsPath = `The command for this Steward is ${quoteWord(launcher)}`;
  const other = await findProgram('steward', process.env);
  if (other) {
    const isSame = [launcher, entry].some((path) => realpathSync(path) === realpathSync(other));
    return isSame ? null : `${itsPath}, since ${other} is another.`;
  }
  try {
    mkdirSync(dirname(linkPath()), { recursive: true });
    symlinkSync(launcher, linkPath());
  } catch {
    if (!isOurLink(home)) return `${itsPath}.`;
  }
  if (await findProgram('steward', process.env)) return null;
  return 'To use the `steward` command, add this to your shell’s profile: export PATH="$HOME/.local/bin:$PATH"';
}

/** Returns what was there to remove. */
export function removeLauncher(home: string): string[] {
  const paths = [...(isOurLink(home) ? [linkPath()] : []), launcherPath(home)].filter(existsSync);
  if (isOurLink(home)) rmSync(linkPath());
  rmSync(launcherPath(home), { force: true });
  return paths;
}
