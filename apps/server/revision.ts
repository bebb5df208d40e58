import { execFile } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { commit } from '@steward/protocol';

/** The commit that this Steward was started from: a release says so in a file, and a checkout by its HEAD. */
export async function revisionIn(root: string): Promise<string | null> {
  const file = join(root, 'REVISION');
  if (existsSync(file)) return commit.safeParse(readFileSync(file, 'utf8').trim()).data ?? null;
  if (!existsSync(join(root, '.git'))) return null;
  const asked = await promisify(execFile)('git', ['-C', root, 'rev-parse', 'HEAD']).catch(() => null);
  return commit.safeParse(asked?.stdout.trim()).data ?? null;
}
