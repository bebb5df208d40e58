import { setFlagsFromString } from 'node:v8';

/**
 * Node 20 optimises code that has barely warmed up, which costs more than it saves in a process that starts, waits and
 * talks to others. With this, only code that stays hot is optimised. Later Nodes do not know the flag.
 */
export const OPTIMISE_LATE = process.versions.node.startsWith('20.') ? ['--interrupt-budget=1500000'] : [];

/** @returns {void} */
export function optimiseLate() {
  for (const flag of OPTIMISE_LATE) setFlagsFromString(flag);
}
