/** The rest of the pasted line, once its script has fetched and checked the archive. Pasting it again upgrades and repairs. */
import { readFileSync, writeFileSync } from 'node:fs';
import type { Check } from '@steward/protocol';
import { describeChecks } from '../commands/doctor.ts';
import { stewardHome } from '../home.ts';
import { paragraphs, remark } from '../output.ts';
import { Problem } from '../problem.ts';
import { keptVariables } from '../service/environment.ts';
import { findSupervisor, installService, runningByHand } from '../service/install.ts';
import { launcherPath, offerCommand, writeLauncher } from '../service/launcher.ts';
import { readService } from '../service/record.ts';
import { checkRunner } from './check.ts';
import { entryOf } from './edition.ts';
import { describePairing, type PairOptions, pair } from './pair.ts';
import { upgradeRunning } from './upgrade.ts';

/** The script runs in the foreground whatever command is written to `handover`. */
export type JoinOptions = PairOptions & { archive: string; handover: string; keep?: string[]; foreground?: boolean };

export const describeOutcome = (checks: Check[]): string =>
  paragraphs(
    describeChecks(checks),
    checks.every(({ ok }) => ok)
      ? 'The runner is ready for work.'
      : 'The runner is installed. Put right what failed, then run `steward runner check`.',
  );

export async function join(url: string, code: string, options: JoinOptions): Promise<void> {
  const { checkHost, Versions } = await import('@steward/runner');
  const { archive, handover, keep = [], foreground } = options;
  const home = stewardHome();
  const versions = new Versions(home);
  const unpack = (): Promise<string> => versions.unpack(readFileSync(archive), process.env);
  keptVariables(process.env, 'runner', {}, keep);
  if (foreground && readService(home)?.role === 'runner') {
    throw new Problem(
      'This host’s runner is a service. Leave out --foreground, or run `steward runner uninstall` first.',
    );
  }
  const { pairing, isNew } = await pair(home, url, code, options, unpack);
  remark(describePairing(pairing, isNew));

  const running = await runningByHand(home);
  if (running) {
    const upgraded = await upgradeRunning(home, running);
    return remark(
      `Its runner is running in another terminal, and ${upgraded ? 'has been upgraded' : 'is up to date'}.`,
    );
  }
  const [earlier, entry] = [versions.current, entryOf(versions.link)];
  versions.switchTo(await unpack());
  const supervisor = foreground ? '' : await findSupervisor();
  if (typeof supervisor === 'string') {
    writeLauncher(home, entry);
    const advice = await offerCommand(home, entry);
    const why = supervisor && `${supervisor}, so the runner stays in this terminal.\n`;
    const later = `${why}\`steward runner run\` starts it again, best inside tmux.`;
    remark(`\n${paragraphs(describeChecks(await checkHost(home, process.env)), advice, later)}\n`);
    return writeFileSync(handover, launcherPath(home));
  }
  const undo = (): void => void (earlier && versions.switchTo(earlier));
  await installService(home, supervisor, { role: 'runner', args: ['runner', 'run'], keep, entry, undo });
  const checks = await checkRunner(home);
  remark(`\n${paragraphs(describeOutcome(checks), await offerCommand(home, entry))}`);
  if (checks.some(({ ok }) => !ok)) process.exitCode = 1;
}
