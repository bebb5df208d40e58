import { AGENT_NAMES, type CardFields, LIMITS, PERMISSION_MODES, TASK_STATUSES, type TaskStatus } from '@steward/core';
import type { CardView } from '@steward/protocol';
import { type Command, Option } from 'commander';
import { api } from '../api.ts';
import { explain } from '../explain.ts';
import { type Format, print, remark } from '../output.ts';
import { Problem } from '../problem.ts';
import { readTextFile } from '../text-file.ts';
import { attach } from './attach.ts';
import { define, defineGroup, meansUnset, wholeNumberFrom } from './define.ts';
import { describeTask, describeTasks, summarizeTask } from './describe-task.ts';
import { defineOnTask, findTaskId } from './find-task.ts';
import { addGitHubCommands } from './task-github.ts';
import { addMoveCommand } from './task-move.ts';
import { addProvingCommands } from './task-proving.ts';

type TaskOptions = Format & { project?: string };
type CardOptions = Partial<CardFields> & { briefFile?: string; runner?: string | null };
type AddOptions = Format &
  CardOptions & { project: string; issue?: string; draft?: boolean; propose?: boolean; owner?: string };

const PLAIN_VERBS = [
  ['stop', 'End the round and keep the work'],
  ['continue', 'Tell a stuck session to carry on'],
  ['confirm', 'Let a proposed task run'],
  ['done', 'Mark the task done'],
] as const;

const SPOKEN_VERBS = [
  ['note', 'Tell the agent something at its next safe moment', 'Leave the public API as it is'],
  ['answer', 'Answer the agent’s question', 'Use the staging key'],
  ['feedback', 'Start a new round in the same conversation', 'Add a test for the empty cart'],
] as const;

const RUNNER_OPTION = ['--runner <name>', 'the runner that is to have it, or any (the default)'] as const;

const withCardOptions = (command: Command): Command =>
  command
    .option(...RUNNER_OPTION)
    .addOption(new Option('--brief <text>', 'what the agent is to do').conflicts('briefFile'))
    .option('--brief-file <file>', 'a text file that holds the brief; - reads standard input')
    .option('--agent <name>', `${AGENT_NAMES.join(', ')}, or inherit`)
    .option('--model <name>', 'such as sonnet, or inherit')
    .option('--permission-mode <mode>', `${PERMISSION_MODES.join(', ')}, or inherit`)
    .option('--priority <number>', 'a higher one starts sooner', wholeNumberFrom(LIMITS.priority));

const orInherit = <T extends string>(choice: T | null | undefined): T | null | undefined =>
  typeof choice === 'string' && meansUnset(choice) ? null : choice;

const orAny = (runner: CardOptions['runner']): CardOptions['runner'] => (runner === 'any' ? null : orInherit(runner));

async function readCardFields(options: CardOptions): Promise<Omit<CardOptions, 'briefFile'>> {
  const { title, priority, brief, briefFile } = options;
  return {
    title,
    priority,
    brief: briefFile === undefined ? brief : await readTextFile(briefFile, LIMITS.briefChars),
    agent: orInherit(options.agent),
    model: orInherit(options.model),
    permissionMode: orInherit(options.permissionMode),
    runner: orAny(options.runner),
  };
}

function addCardCommands(task: Command): void {
  const example = 'steward task add --project shop --title "Fix login" --brief-file brief.md';
  const add = define(task, 'add', 'Create a card and run it', example)
    .requiredOption('--project <name>', 'the project')
    .option('--title <text>', 'one line; needed unless there is an issue')
    .option('--issue <issue>', 'an open issue’s number or URL: it is linked, and gives the title and the brief');
  withCardOptions(add)
    .option('--owner <conversation>', 'the conversation that hears its result, from `steward conversations`')
    .option('--draft', 'leave it in the backlog')
    .addOption(new Option('--propose', 'let it wait for a person to confirm it').conflicts('draft'))
    .action(async (options: AddOptions) => {
      const { project, title, issue, draft, propose, owner } = options;
      if (title === undefined && issue === undefined) {
        throw new Problem('A card needs --title, or --issue to take one from. See `steward task add --help`.');
      }
      const card = await api.tasks.create({
        ...(await readCardFields(options)),
        project,
        issue,
        draft,
        propose,
        owner,
      });
      print(options, card, summarizeTask);
      if (card.refusal) remark(`It stays a draft: ${card.refusal}`);
    });

  defineOnTask(task, 'run <task>', 'Run a draft', 'steward task run 12')
    .option(...RUNNER_OPTION)
    .action(async (reference: string, options: TaskOptions & Pick<CardOptions, 'runner'>) => {
      const id = await findTaskId(reference, options.project);
      print(options, await api.tasks.run({ id, runner: orAny(options.runner) }), summarizeTask);
    });

  define(task, 'list', 'List cards in board order', 'steward task list --project shop --status review')
    .option('--project <name>', 'only this project’s')
    .addOption(new Option('--status <status>', 'only those with this status').choices(TASK_STATUSES))
    .action(async ({ project, status, ...format }: TaskOptions & { status?: TaskStatus }) => {
      print(format, await api.tasks.list({ project, status }), describeTasks);
    });

  defineOnTask(task, 'show <task>', 'Show a card with its rounds and incidents', 'steward task show 12').action(
    async (reference: string, options: TaskOptions) => {
      print(options, await api.tasks.get({ id: await findTaskId(reference, options.project) }), describeTask);
    },
  );

  const edit = defineOnTask(task, 'edit <task>', 'Change a card', 'steward task edit 12 --priority 5 --model inherit');
  withCardOptions(edit.option('--title <text>', 'one line')).action(
    async (reference: string, options: TaskOptions & CardOptions) => {
      const changes = await readCardFields(options);
      if (Object.values(changes).every((value) => value === undefined)) {
        throw new Problem('Nothing to change was given. See `steward task edit --help`.');
      }
      const id = await findTaskId(reference, options.project);
      print(options, await api.tasks.edit({ ...changes, id }), summarizeTask);
    },
  );
}

/** Every task is found before any is cancelled, and one refusal does not stop the others. */
async function cancelTasks(references: string[], { note, ...options }: TaskOptions & { note?: string }): Promise<void> {
  const ids = new Map<string, string>();
  for (const reference of references) ids.set(await findTaskId(reference, options.project), reference);
  const [only, another] = ids.keys();
  if (only && !another) return print(options, await api.tasks.cancel({ id: only, note }), summarizeTask);

  const cancelled: CardView[] = [];
  const refusals: string[] = [];
  for (const [id, reference] of ids) {
    await api.tasks.cancel({ id, note }).then(
      (card) => cancelled.push(card),
      (error: unknown) => refusals.push(`${reference}: ${explain(error, 'steward task cancel')}`),
    );
  }
  print(options, cancelled, (cards) => cards.map(summarizeTask).join('\n'));
  if (refusals.length > 0) throw new Problem(refusals.join(' '));
}

export function addTaskCommands(program: Command): void {
  const task = defineGroup(
    program,
    'task',
    'Add and steer tasks, each named by its id or its number',
    'steward task list',
  );
  addCardCommands(task);
  addMoveCommand(task);
  addGitHubCommands(task);

  defineOnTask(
    task,
    'attach <task>',
    'Join the agent’s tmux session; Ctrl-B D leaves it',
    'steward task attach 12',
  ).action(async (reference: string, options: TaskOptions) =>
    attach(await findTaskId(reference, options.project), options),
  );

  for (const [verb, summary, sample] of SPOKEN_VERBS) {
    defineOnTask(
      task,
      `${verb} <task> <text...>`,
      `${summary}; - reads standard input`,
      `steward task ${verb} 12 "${sample}"`,
    ).action(async (reference: string, words: string[], options: TaskOptions) => {
      const typed = words.join(' ');
      const text = typed === '-' ? await readTextFile(typed, LIMITS.messageChars) : typed;
      print(options, await api.tasks[verb]({ id: await findTaskId(reference, options.project), text }), summarizeTask);
    });
  }

  defineOnTask(task, 'retry <task> [note...]', 'Start another round', 'steward task retry 12 "The registry is back"')
    .option('--note <text>', 'the note, if it is not given after the task')
    .action(async (reference: string, words: string[], options: TaskOptions & { note?: string }) => {
      const note = options.note ?? (words.join(' ') || undefined);
      print(options, await api.tasks.retry({ id: await findTaskId(reference, options.project), note }), summarizeTask);
    });
  addProvingCommands(task);

  defineOnTask(task, 'cancel <task...>', 'Give tasks up', 'steward task cancel 12 13 --note "Done by hand"')
    .option('--note <text>', 'why')
    .action(cancelTasks);

  for (const [verb, summary] of PLAIN_VERBS) {
    defineOnTask(task, `${verb} <task>`, summary, `steward task ${verb} 12`).action(
      async (reference: string, options: TaskOptions) => {
        print(options, await api.tasks[verb]({ id: await findTaskId(reference, options.project) }), summarizeTask);
      },
    );
  }
}
