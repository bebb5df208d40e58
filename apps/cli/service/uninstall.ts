/** Takes away what installing put there. Work, history and the database stay, and so does every session. */
import { existsSync, rmSync } from 'node:fs';
import { quoteWord } from '@steward/core';
import type { Remains } from '@steward/runner';
import { stewardHome } from '../home.ts';
import { pairingPath, readPairing } from '../host/pairing.ts';
import { align, type Format, indent, paragraphs, print } from '../output.ts';
import { Problem } from '../problem.ts';
import { removeService, runningByHand } from './install.ts';
import { removeLauncher } from './launcher.ts';
import { readService } from './record.ts';

type Outcome = Remains & { home: string; removed: string[] };

const STATES = { true: 'uncommitted changes', false: '', null: 'git cannot read it' };

const listed = (heading: string, rows: (string | null)[][]): string | false =>
  rows.length > 0 && `${heading}\n${indent(align(rows))}`;

function describe({ home, removed, worktrees, sessions }: Outcome, next: string | false): string {
  return paragraphs(
    listed(
      'Removed:',
      removed.map((path) => [path]),
    ) || `Nothing was installed for ${home}.`,
    listed(
      'These worktrees remain:',
      worktrees.map(({ path, branch, uncommitted }) => [path, branch, STATES[`${uncommitted}`]]),
    ),
    sessions
      ? listed(
          'These sessions are still running, and nothing watches them:',
          sessions.map(({ attach }) => [attach]),
        )
      : 'tmux gave no answer, so sessions may still be running.',
    worktrees.length === 0 && sessions?.length === 0 && 'No worktree or session remains.',
    next,
  );
}

/** With `everything`, also the command, the unpacked runners and the host's token. */
export async function uninstall(format: Format, { everything }: { everything: boolean }): Promise<void> {
  // Loaded first, since it may be about to be deleted.
  const { findRemains, Versions } = await import('@steward/runner');
  const home = stewardHome();
  const [service, running, pairing] = [readService(home), await runningByHand(home), readPairing(home)];
  if (running) {
    throw new Problem(
      `Steward is running on ${home} as process ${running.pid}, not as a service. Stop it first; its agents keep running.`,
    );
  }
  if (service?.role === 'up' && !everything)
    throw new Problem('This home’s service is `steward up`. Remove it with `steward uninstall`.');

  const removed: string[] = [];
  if (service) {
    await removeService(home, service);
    removed.push(service.file);
  }
  if (everything) {
    removed.push(...removeLauncher(home));
    for (const path of [new Versions(home).folder, pairingPath(home)].filter(existsSync)) {
      rmSync(path, { recursive: true });
      removed.push(path);
    }
  }
  const kept =
    existsSync(home) && `The rest of ${quoteWord(home)} is untouched, so installing again carries on from here.`;
  const next = everything
    ? [kept, pairing && `Revoke ${pairing.name} at ${pairing.url}/runners, or it will be reported as silent.`]
    : [
        pairing &&
          'This host is still paired. `steward runner install` starts it again, and `steward uninstall` removes the rest.',
      ];
  const outcome = { home, removed, ...(await findRemains(home, process.env)) };
  print(format, outcome, () => describe(outcome, next.filter(Boolean).join('\n')));
}
