/** What a person decides about a card under a contract, and its proof. */
import { GOVERN_LIMITS, LIMITS } from '@steward/core';
import { GRANTED_MINUTES, type GrantFields } from '@steward/protocol';
import { type Command, InvalidArgumentError } from 'commander';
import { api } from '../api.ts';
import { type Format, print } from '../output.ts';
import { Problem } from '../problem.ts';
import { wholeNumberFrom } from './define.ts';
import { describeCardProof } from './describe-proof.ts';
import { summarizeTask } from './describe-task.ts';
import { defineOnTask, findTaskId } from './find-task.ts';

type Options = Format & { project?: string };
type Noted = Options & { note?: string };

const TREE = ['--tree <id>', 'only if this is the tree that waits, as `steward task show` prints it'] as const;
const NOTE = ['--note <text>', 'the note, if it is not given after the task'] as const;

const noteIn = (words: string[], { note }: Noted): string | undefined => note ?? (words.join(' ') || undefined);

function dollars(text: string): number {
  const { min, max } = LIMITS.budgetUsd;
  const value = /^\$?\d*\.?\d+$/.test(text.trim()) ? Number(text.replace('$', '')) : Number.NaN;
  if (value >= min && value <= max) return value;
  throw new InvalidArgumentError(`It must be an amount from ${min} to ${max}, such as 2.50.`);
}

export function addProvingCommands(task: Command): void {
  defineOnTask(task, 'approve <task>', 'Approve work that waits for review', 'steward task approve 12')
    .option(...TREE)
    .action(async (reference: string, options: Options & { tree?: string }) => {
      const id = await findTaskId(reference, options.project);
      print(options, await api.tasks.approve({ id, tree: options.tree }), summarizeTask);
    });

  const rejects = 'Turn down a proposed task, or work that waits for review';
  defineOnTask(task, 'reject <task> [note...]', rejects, 'steward task reject 12 "Not before the release"')
    .option(...NOTE)
    .option(...TREE)
    .action(async (reference: string, words: string[], options: Noted & { tree?: string }) => {
      const id = await findTaskId(reference, options.project);
      print(options, await api.tasks.reject({ id, tree: options.tree, note: noteIn(words, options) }), summarizeTask);
    });

  const grants = 'Let a task that a breaker stopped go on; with no amount, by as much again';
  defineOnTask(task, 'grant <task> [note...]', grants, 'steward task grant 12 --usd 2 "Start from the lexer"')
    .option('--iterations <number>', 'this many more', wholeNumberFrom({ min: 1, max: GOVERN_LIMITS.iterations }))
    .option('--usd <dollars>', 'this much more', dollars)
    .option('--tokens <number>', 'this many more', wholeNumberFrom(LIMITS.budgetTokens))
    .option('--minutes <number>', 'this many more', wholeNumberFrom(GRANTED_MINUTES))
    .option(...NOTE)
    .action(async (reference: string, words: string[], options: Noted & GrantFields) => {
      const { iterations, usd, tokens, minutes } = options;
      const id = await findTaskId(reference, options.project);
      const card = await api.tasks.grant({ id, iterations, usd, tokens, minutes, note: noteIn(words, options) });
      print(options, card, summarizeTask);
    });

  const example = 'steward task proof 12 --json > stop_proof.json';
  defineOnTask(task, 'proof <task>', 'Show the proof of a task’s latest stop', example).action(
    async (reference: string, options: Options) => {
      const card = await api.tasks.get({ id: await findTaskId(reference, options.project) });
      if (!card.proof) throw new Problem('This card has no proof yet. One is written each time a round stops.');
      // Seen as stopped, since a card that went on is otherwise described by its newest verification.
      print(options, card.proof, () => describeCardProof({ ...card, status: 'blocked' }));
    },
  );
}
