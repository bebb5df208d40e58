import type { Command } from 'commander';
import { type Format, print, table } from '../output.ts';
import { define } from './define.ts';

export const CHECK_COMMITS = 'check-commits';

export function addCheckCommitsCommand(program: Command): void {
  define(
    program,
    `${CHECK_COMMITS} <range...>`,
    'List commits that carry Claude attribution; exit 1 if there are any, 2 on an error',
    'steward check-commits origin/main..HEAD',
  ).action(async (revisions: string[], format: Format) => {
    const { attributedCommits } = await import('@steward/runner');
    const held = await attributedCommits({ cwd: process.cwd(), env: process.env, revisions });
    print(format, held, () =>
      table(
        held,
        {
          commit: ({ commit }) => commit.slice(0, 10),
          subject: ({ subject }) => subject,
          attribution: ({ line }) => line,
        },
        'No commit would be held.',
      ),
    );
    if (held.length > 0) process.exitCode = 1;
  });
}
