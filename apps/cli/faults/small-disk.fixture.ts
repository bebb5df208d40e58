/** A folder whose disk a test can fill. The real disk is never filled. */
import { mkdtempSync, rmSync, statfsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execaSync } from 'execa';

/** Enough that no guard against a low disk speaks up. It takes memory only for what is written, and shrinks to be filled. */
const ROOMY = '20g';
const LAST_BYTES = 4 * 1024 * 1024;

const succeeds = (program: string, args: string[]) => !execaSync(program, args, { reject: false }).failed;

/** A tmpfs where mounting is permitted, and else a limit on the size of the files that some processes write. */
export function makeSmallDisk() {
  const path = mkdtempSync('/tmp/steward-disk-');
  const filler = join(path, 'filler');
  const isMounted = succeeds('mount', ['-t', 'tmpfs', '-o', `size=${ROOMY},mode=0700`, 'steward-test', path]);
  const canFill = isMounted || succeeds('prlimit', ['--version']);
  const instead = canFill ? 'A file-size limit stands in for a full disk.' : 'A FULL DISK IS NOT TESTED.';
  if (!isMounted) console.warn(`NO TMPFS CAN BE MOUNTED HERE. ${instead}`);
  let limited = [];

  const resize = (size) => execaSync('mount', ['-o', `remount,size=${size}`, path]);

  function limit(bytes: string) {
    for (const pid of limited) succeeds('prlimit', ['--pid', String(pid), `--fsize=${bytes}:`]);
  }

  return {
    path,
    canFill,
    /** `pids` are the processes that write there. */
    fill(...pids: number[]) {
      if (!isMounted) {
        limited = pids;
        return limit('0');
      }
      const { blocks, bfree, bsize } = statfsSync(path);
      resize((blocks - bfree) * bsize + LAST_BYTES);
      try {
        writeFileSync(filler, Buffer.alloc(2 * LAST_BYTES));
      } catch (error) {
        if (error.code !== 'ENOSPC') throw error;
      }
    },
    free() {
      if (isMounted) resize(ROOMY);
      else limit('unlimited');
    },
    remove() {
      if (isMounted) execaSync('umount', ['--lazy', path]);
      rmSync(path, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}
