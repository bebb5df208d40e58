import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';

/** The demos' folders in a sandbox, and every process that names one: hosts, databases, tmux servers and agents. */
export function leftoversIn({ env }) {
  const processes = execFileSync('ps', ['-eww', '-o', 'args'], { encoding: 'utf8' }).split('\n');
  return [
    ...readdirSync(env.TMPDIR).filter((name) => name.startsWith('steward-demo-')),
    ...processes.filter((line) => line.includes(`${env.TMPDIR}/steward-demo-`)),
  ];
}
