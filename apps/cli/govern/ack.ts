import { GOVERN_EXIT } from '@steward/core';
import { Argument, type Command } from 'commander';
import { define } from '../commands/define.ts';
import type { Format } from '../output.ts';
import { conclude } from './conclude.ts';

export function addGovernAckCommand(govern: Command): void {
  define(
    govern,
    'ack',
    'End a run’s pause for review; approval holds only for the tree that was verified',
    'steward govern ack approve',
  )
    .addArgument(new Argument('<decision>').choices(['approve', 'reject']))
    .option('--no-apply', 'leave the approved commit on its own branch')
    .action((decision: 'approve' | 'reject', options: Format & { apply: boolean }) =>
      conclude(
        options,
        ({ governAck }, here) => governAck({ ...here, decision, apply: options.apply }),
        ({ proof }) => (proof.outcome === 'violation' ? GOVERN_EXIT.violation : 0),
      ),
    );
}
