/** The same command is a whole Steward in a checkout or a package, and only a host's half of it in the runner's archive. */
import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Command } from 'commander';
import { Problem } from '../problem.ts';

const NEED_THE_CONTROL_PLANE = ['up', 'demo', 'server', 'worker', 'backup', 'restore'];

/** The folder of the archive that this code came from, if it did. It runs from dist/. */
export function ownVersion(): string | null {
  const root = resolve(fileURLToPath(import.meta.url), '../..');
  try {
    return JSON.parse(readFileSync(join(root, 'package.json'), 'utf8')).name === 'steward-runner' ? root : null;
  } catch {
    return null;
  }
}

export const entryOf = (version: string): string => join(version, 'bin/steward.js');

export function refuseWhatTheArchiveLacks(program: Command): void {
  if (!ownVersion()) return;
  for (const command of program.commands.filter((each) => NEED_THE_CONTROL_PLANE.includes(each.name()))) {
    command.description('Not on a work host: it needs the control plane').hook('preAction', () => {
      throw new Problem(
        `\`steward ${command.name()}\` needs the control plane, and this host has only the runner. Run it where the whole of Steward is installed.`,
      );
    });
  }
}
