import type { AwayView } from '@steward/protocol';
import { Argument, type Command } from 'commander';
import { api } from '../api.ts';
import { type Format, localTime, paragraphs, print } from '../output.ts';
import { define } from './define.ts';
import { describeDigest } from './digest.ts';
import { describeChecks } from './doctor.ts';

const describeAway = ({ awaySince, checks, digests }: AwayView): string =>
  paragraphs(
    awaySince ? `Away since ${localTime(awaySince)}. When you are back: steward away off` : 'Away mode is off.',
    describeChecks(checks),
    ...digests.map(describeDigest),
  );

export function addAwayCommand(program: Command): void {
  define(program, 'away', 'Go away, with a bedtime check, or come back to a digest of that time', 'steward away on')
    .addArgument(new Argument('[state]', 'without it, says which it is').choices(['on', 'off']))
    .action(async (state: 'on' | 'off' | undefined, format: Format) => {
      const away = state
        ? await api.away.set({ on: state === 'on' })
        : { awaySince: (await api.me.get()).awaySince, checks: [], digests: [] };
      print(format, away, describeAway);
    });
}
