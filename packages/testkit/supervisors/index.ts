/** Stand-ins for systemd's and launchd's commands. Every sandbox has them, so that no test reaches the machine's own. */
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { commandLine } from '@steward/core';

const PROGRAMS = { systemd: ['systemctl', 'loginctl', 'systemd-run'], launchd: ['launchctl'] };
const REFUSALS = { systemd: 'Failed to connect to bus: No medium found', launchd: 'Could not find domain' };

/** In a scope of its own, a process loses the mark by which `jobs.js` knows the members of a service. */
const SYSTEMD_RUN = `[ -e "$state/no-scopes" ] && { echo 'Failed to start transient scope unit' >&2; exit 1; }
while [ "$1" != -- ]; do shift; done; shift
ulimit -S -t unlimited; exec "$@"`;

/** Only those of `kind` work. Returns the folder of their state, where a file `no-linger` or `no-scopes` has them refuse that. */
export function installStandInSupervisors(bin: string, kind: keyof typeof PROGRAMS | null): string {
  const state = path.join(bin, '../supervisor');
  for (const family of ['systemd', 'launchd'] as const) {
    for (const program of PROGRAMS[family]) {
      const script = fileURLToPath(new URL(`${family}.js`, import.meta.url));
      const working =
        program === 'systemd-run'
          ? SYSTEMD_RUN
          : `exec ${commandLine([process.execPath, script, state, program])} "$@"`;
      const body = family === kind ? working : `echo '${REFUSALS[family]}' >&2; exit 1`;
      fs.rmSync(path.join(bin, program), { force: true });
      fs.writeFileSync(path.join(bin, program), `#!/bin/sh\nstate=${commandLine([state])}\n${body}\n`, { mode: 0o755 });
    }
  }
  if (kind) fs.mkdirSync(state, { recursive: true });
  return state;
}
