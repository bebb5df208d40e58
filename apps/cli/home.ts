/** STEWARD_HOME, and the file in it by which `steward up` signs in the commands on its own host. */
import { readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { z } from 'zod';
import { codeOf, Problem } from './problem.ts';

export type Access = { url: string; token: string };

const accessFile = z.object({ version: z.literal(1), url: z.url(), token: z.string() });
const accessPath = (home: string): string => join(home, 'cli.json');

/** A quoted `~`, or one in a service file, has met no shell. */
export const absolutePath = (path: string): string => resolve(path.replace(/^~(?=\/|$)/, () => homedir()));

export const stewardHome = (): string => absolutePath(process.env.STEWARD_HOME || '~/.steward');

export function saveAccess(home: string, access: Access): void {
  const draft = `${accessPath(home)}.new`;
  writeFileSync(draft, JSON.stringify({ version: 1, ...access }), { mode: 0o600 });
  renameSync(draft, accessPath(home));
}

export function forgetAccess(home: string): void {
  rmSync(accessPath(home), { force: true });
}

/** Null when no Steward is running on this home. */
export function readAccess(home: string): Access | null {
  try {
    return accessFile.parse(JSON.parse(readFileSync(accessPath(home), 'utf8')));
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return null;
    const cause = codeOf(error) ?? 'it is damaged';
    throw new Problem(`Cannot read ${accessPath(home)} (${cause}). Start \`steward up\` again to write it afresh.`);
  }
}
