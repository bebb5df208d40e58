/** What is said of a runner, and which come first. */
import { AGENT_WORDS, type Chip, DISK_BYTES, GB, type RunnerState } from '@steward/core';
import type { RunnerView } from '@steward/protocol';

/** A runner without a project has no alarms, so the figure counts too. */
export const isLowDisk = ({ alarms, vitals }: RunnerView): boolean =>
  alarms.includes('low_disk') || (vitals?.disk?.freeBytes ?? DISK_BYTES.low) < DISK_BYTES.low;

export function describeBytes(bytes: number): string {
  if (bytes < GB) return `${Math.floor(bytes / 1024 ** 2)} MB`;
  if (bytes >= 1000 * GB) return `${(bytes / 1024 / GB).toFixed(1)} TB`;
  return `${(bytes / GB).toFixed(bytes < 10 * GB ? 1 : 0)} GB`;
}

const STATE_WORDS: Record<RunnerState, string> = {
  connected: 'Connected',
  outdated: 'Connected',
  drained: 'Drained',
  asleep: 'Asleep',
  silent: 'Silent',
  revoked: 'Revoked',
};

/** Until the alarm, a runner that is not connected may only be restarting. */
export function chipOf({ state, heardAt, silentSince, vitals }: RunnerView): Chip {
  if ((state === 'silent' || state === 'asleep') && !heardAt) return { text: 'Not started', tone: 'steward' };
  if (state === 'silent') {
    return silentSince ? { text: 'Silent', tone: 'needs_you' } : { text: 'Disconnected', tone: 'steward' };
  }
  if (state === 'drained' && vitals?.rounds.running) return { text: 'Draining', tone: 'neutral' };
  return { text: STATE_WORDS[state], tone: 'neutral' };
}

export const labelOf = (runner: RunnerView): string =>
  chipOf(runner).text === 'Connected' ? runner.name : `${runner.name} (${chipOf(runner).text.toLowerCase()})`;

export const agentsOf = ({ vitals }: RunnerView): string[] =>
  vitals?.agents.map(({ agent }) => AGENT_WORDS[agent]) ?? [];

/** `brief` is for its row, and `advice` for when the row is open. */
export type Trouble = { brief: string; advice: string };

/** What a person has to put right. A host that is away is not held to what it last said. */
export function troublesOf(runner: RunnerView): Trouble[] {
  const { state, cards, connected, vitals } = runner;
  const trouble = (brief: string, advice: string): Trouble[] => [{ brief, advice }];
  if (state === 'revoked' && cards > 0) {
    return trouble(
      `${cards} unfinished ${cards === 1 ? 'card is' : 'cards are'} left on it`,
      'To go on, pair it again or move what is left. Removing it cancels that.',
    );
  }
  if (chipOf(runner).tone === 'needs_you') {
    return trouble(
      cards === 0 ? 'It has stopped reporting' : `${cards} ${cards === 1 ? 'card is' : 'cards are'} unwatched`,
      'See that its host is up, and run `steward runner check` there. If it is only cut off, it keeps healing and reports when it is back.',
    );
  }
  if (!connected || !vitals) return [];
  const { disk, configProblem, failedUpgrade, agents } = vitals;
  return [
    ...(runner.alarms.includes('runner_silent')
      ? trouble(
          'It keeps falling silent',
          'It is connected now. The alarm ends once its link has been steady for a while.',
        )
      : []),
    ...(disk && isLowDisk(runner)
      ? trouble('Its disk is nearly full', `Only ${describeBytes(disk.freeBytes)} is free where its worktrees are.`)
      : []),
    ...(configProblem
      ? trouble('Its runner.yaml was not taken', `${configProblem} The last good settings are in force.`)
      : []),
    ...(failedUpgrade ? trouble('Its upgrade failed', failedUpgrade) : []),
    ...(agents.length === 0
      ? trouble(
          'No agent was found',
          'Install Claude Code or Codex on its host, on the PATH that the runner was installed with.',
        )
      : []),
  ];
}

export const needsYou = (runner: RunnerView): boolean => troublesOf(runner).length > 0;

/** Only an alarm is in the inbox, so only that is said to need you. This is the headline while there is none. */
export function describeCalm(runners: RunnerView[]): string {
  const { length } = runners.filter(needsYou);
  return length === 0 ? 'No runner needs you' : `${length} ${length === 1 ? 'runner needs' : 'runners need'} a look`;
}

const BY_NAME = new Intl.Collator('en', { numeric: true });
export const byName = (a: { name: string }, b: { name: string }): number => BY_NAME.compare(a.name, b.name);

const rankOf = (runner: RunnerView): number => (needsYou(runner) ? 0 : runner.state === 'revoked' ? 2 : 1);

export const inOrder = (runners: RunnerView[]): RunnerView[] =>
  runners.toSorted((a, b) => rankOf(a) - rankOf(b) || byName(a, b));

export function fits(runner: RunnerView, search: string): boolean {
  const { name, vitals, checkouts, outdated, laptop } = runner;
  const words = [
    ...[name, chipOf(runner).text, outdated && 'out of date', laptop && 'laptop', ...agentsOf(runner)],
    ...[vitals?.host, vitals?.platform, vitals?.versions.steward, ...checkouts.map(({ project }) => project.name)],
  ];
  const text = words.filter(Boolean).join(' ').toLowerCase();
  return search
    .toLowerCase()
    .split(/\s+/)
    .every((word) => text.includes(word));
}

/** "3 runners connected, 1 asleep. 5 rounds in 12 places." A drained runner's empty places are no room. */
export function describeRunners(runners: RunnerView[]): string {
  const connected = runners.filter((runner) => runner.connected);
  const away = runners.filter((runner) => !runner.connected).map((runner) => chipOf(runner).text.toLowerCase());
  const others = [...new Set(away)].sort().map((word) => `, ${away.filter((each) => each === word).length} ${word}`);
  const who = `${connected.length || 'No'} ${connected.length === 1 ? 'runner' : 'runners'} connected${others.join('')}.`;
  const rounds = connected.flatMap(({ vitals, draining }) => (vitals ? [{ ...vitals.rounds, draining }] : []));
  if (rounds.length === 0) return who;
  const running = rounds.reduce((sum, each) => sum + each.running, 0);
  const room = rounds.reduce((sum, each) => sum + (each.draining ? 0 : Math.max(each.atOnce - each.running, 0)), 0);
  const more = room === 0 ? 'no room for more' : `room for ${room}${running > 0 ? ' more' : ''}`;
  return `${who} ${running || 'No'} ${running === 1 ? 'round' : 'rounds'} running, with ${more}.`;
}
