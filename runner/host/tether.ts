import type { Argv } from '@steward/core';

/** How long a tethered process can outlive Steward. */
export const TETHER_MS = 1500;

/** Another user may not signal Steward, and has to look for it. */
const TETHER = `echo $$ >"$0"
(while { kill -0 $PPID || [ -d /proc/$PPID ] || ps -p $PPID; } && kill -0 $$; do sleep 1; done; kill -s KILL -- -$$) </dev/null >/dev/null 2>&1 &
exec "$@"`;

/** The shell leads a process group and becomes the program. Its watcher ends that group once either it or Steward is gone. */
export const tethered = (argv: Argv, pidFile = '/dev/null'): Argv => ['/bin/sh', '-c', TETHER, pidFile, ...argv];
