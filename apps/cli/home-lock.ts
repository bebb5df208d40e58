import { chmodSync, existsSync, mkdirSync, statSync } from 'node:fs';
import { type FolderLock, lockFolder } from '@steward/lock';
import { codeOf, Problem } from './problem.ts';

/** The mode bit of folders such as /tmp. */
const STICKY = 0o1000;

/** Makes it if need be, and private. Null when another Steward has it. */
export async function lockHome(home: string): Promise<FolderLock | null> {
  if (existsSync(home) && statSync(home).mode & STICKY) {
    throw new Problem(
      `${home} is shared by all users, and cannot be made private. Set STEWARD_HOME to a folder in it.`,
    );
  }
  try {
    mkdirSync(home, { recursive: true });
    chmodSync(home, 0o700);
    return await lockFolder(home);
  } catch (error) {
    throw new Problem(
      `Cannot keep state in ${home} (${codeOf(error)}). Set STEWARD_HOME to a local folder of your own.`,
    );
  }
}
