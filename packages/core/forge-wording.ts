import type { Chip } from './chips.ts';
import type { PullRequest } from './forge.ts';

export const NOT_ON_GITHUB =
  'This project’s remote is not on GitHub. For GitHub Enterprise, run `gh auth login --hostname HOST` on the runner’s host, or name the host under `github` in runner.yaml.';

export const PULL_REQUEST_MODE_WORDS =
  'Run creates an issue with the card’s title and brief, and finishing opens a pull request that closes it. Steward never merges.';

const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

/** No checks, or only skipped ones, is never a pass. */
function checksChip({ checks }: Pick<PullRequest, 'checks'>): Chip {
  const count = (wanted: string): number => checks.filter(({ state }) => state === wanted).length;
  if (count('failed') > 0) return { text: `${counted(count('failed'), 'check')} failed`, tone: 'needs_you' };
  if (count('running') > 0) return { text: 'Checks running', tone: 'neutral' };
  if (count('unknown') > 0) return { text: 'Checks unknown', tone: 'neutral' };
  return count('passed') > 0 ? { text: 'Checks passed', tone: 'proven' } : { text: 'No checks', tone: 'neutral' };
}

export function pullRequestChips(pull: Pick<PullRequest, 'state' | 'checks' | 'conflict' | 'newComments'>): Chip[] {
  if (pull.state === 'merged') return [{ text: 'Merged', tone: 'neutral' }];
  if (pull.state === 'closed') return [{ text: 'Closed without merging', tone: 'needs_you' }];
  const chips = [checksChip(pull)];
  if (pull.conflict) chips.push({ text: 'Conflict', tone: 'needs_you' });
  if (pull.newComments > 0) chips.push({ text: counted(pull.newComments, 'new comment'), tone: 'neutral' });
  return chips;
}
