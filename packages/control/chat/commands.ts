/** The slash commands of a chat. Each answers in lines that any channel can write out. */
import { type DutyKind, hasRole } from '@steward/core';
import type { BuiltInCommand } from '@steward/protocol';
import type { Caller } from '../access/caller.ts';
import { membershipsOf } from '../access/roles.ts';
import type { Control } from '../control.ts';
import type { Line } from '../notify/message.ts';
import { pause, resume } from '../projects/projects.ts';
import type { Store } from '../store.ts';
import { type Answerer, type Asking, firstWord, orRefusal, projectsNamed } from './asking.ts';
import { answerBoard, canOpenBoard } from './board.ts';
import { answerAway, answerDigest } from './digests.ts';
import { offersIn, runOwnCommand } from './own-commands.ts';
import { answerStatus, answerTasks } from './reports.ts';
import { answerGit, answerRhythm, GIT_HELP, RHYTHM_HELP } from './standing.ts';
import { answerTask, TASK_HELP } from './task.ts';

const switching =
  (change: typeof pause, sentence: (names: string) => string): Answerer =>
  async (asking, name) => {
    const named = projectsNamed(asking, name);
    const operated = named.filter(({ role }) => hasRole(role, 'operator'));
    // With none that they operate, the first gives the refusal.
    const chosen = operated.length > 0 ? operated : named;
    for (const { id } of chosen) await change(asking.control, asking.caller, { project: id });
    return [[sentence(chosen.map((project) => project.name).join(', '))]];
  };

type Entry<Name = BuiltInCommand> = {
  command: Name;
  /** What may follow it, or its own lines of help. */
  takes: string | Line[];
  description: string;
  /** It is listed only where there is a duty of one of these kinds. */
  needs?: DutyKind[];
  answer: Answerer;
};

/** Telegram's limit. */
const MENU_LENGTH = 100;

/** Where there is a conversation, these go to it and never get here. */
const noConversation: Answerer = async () => [
  ['That is for a conversation with a world, and there is none here. For a card, see /task.'],
];

const ofConversation = (command: BuiltInCommand, takes: string, description: string): Entry => ({
  ...{ command, takes, description },
  needs: ['world'],
  answer: noConversation,
});

const COMMANDS: Entry[] = [
  { command: 'status', takes: '[PROJECT]', description: 'What needs you, and what is running', answer: answerStatus },
  { command: 'tasks', takes: '[PROJECT]', description: 'The open cards', answer: answerTasks },
  {
    command: 'digest',
    takes: '[now] [PROJECT]',
    description: 'The latest digest, or the day so far',
    answer: answerDigest,
  },
  { command: 'away', takes: '[on|off]', description: 'Switch away mode, with a bedtime check', answer: answerAway },
  {
    command: 'pause',
    takes: '[PROJECT]',
    description: 'Stop new work from starting',
    answer: switching(
      pause,
      (names) => `Paused ${names}. What is running goes on, and is still watched. /resume ends it.`,
    ),
  },
  {
    command: 'resume',
    takes: '[PROJECT]',
    description: 'Let new work start again',
    answer: switching(resume, (names) => `Resumed ${names}.`),
  },
  { command: 'board', takes: '', description: 'Open the board', answer: answerBoard },
  { command: 'task', takes: TASK_HELP, description: 'Show, answer or steer one card', answer: answerTask },
  {
    command: 'rhythm',
    takes: RHYTHM_HELP,
    description: 'List the rhythms, or run one',
    needs: ['rhythm'],
    answer: answerRhythm,
  },
  {
    command: 'git',
    takes: GIT_HELP,
    description: 'See, reconcile or retarget',
    needs: ['target', 'world'],
    answer: answerGit,
  },
  ofConversation('model', '[MODEL]', 'Show or change this conversation’s model'),
  ofConversation('model_family', '[FAMILY]', 'Show or change this conversation’s agent'),
  ofConversation('clear', '', 'Start this conversation afresh'),
  ofConversation('cancel', '', 'Stop this conversation’s turn'),
];

const nameIn = (text: string): string => firstWord(text)[0].slice(1).toLowerCase();

export const isForConversation = (text: string): boolean =>
  COMMANDS.some(({ command, answer }) => command === nameIn(text) && answer === noConversation);

/** Those that are of some use in these projects, or in any. */
async function usefulIn(store: Store, projectIds?: string[]): Promise<Omit<Entry<string>, 'answer'>[]> {
  const where = projectIds && { projectId: { in: projectIds } };
  const kinds = (await store.duty.groupBy({ by: 'kind', where })).map(({ kind }) => kind);
  const offers = await offersIn(store, projectIds);
  return [
    ...COMMANDS.filter(({ needs }) => needs?.some((kind) => kinds.includes(kind)) ?? true),
    ...offers
      .filter((offer) => offer === offers.find(({ name }) => name === offer.name))
      .map(({ name, words, description }) => ({
        command: name,
        takes: ['', '[WORD]'][words] ?? '[WORDS]',
        description,
      })),
  ];
}

export async function commandMenu(
  store: Store,
  site: { origin: string },
): Promise<{ command: string; description: string }[]> {
  const offered = (await usefulIn(store)).filter(({ command }) => command !== 'board' || canOpenBoard(site));
  return [
    ...offered.slice(0, MENU_LENGTH - 1).map(({ command, description }) => ({ command, description })),
    { command: 'help', description: 'List the commands' },
  ];
}

/** One that has a paragraph of its own stands apart from its neighbours. */
async function helpFor(store: Store, projectIds: string[]): Promise<Line[]> {
  return (await usefulIn(store, projectIds)).flatMap(({ command, takes, description }, index, all) => [
    ...(Array.isArray(takes) || Array.isArray(all[index - 1]?.takes) ? [[]] : []),
    ...(Array.isArray(takes) ? takes : [[`${`/${command} ${takes}`.trim()} · ${description}`]]),
  ]);
}

/** `projectIds` is null in a person's own chat, and in a group the projects that post there. */
export async function answerCommand(
  control: Control,
  caller: Caller,
  { text, projectIds, later }: { text: string; projectIds: string[] | null; later: Asking['later'] },
): Promise<Line[]> {
  const { prisma } = control;
  const [word, rest] = firstWord(text.replace(/[\0\p{Surrogate}]/gu, ''));
  const name = nameIn(word);
  const projects = (await membershipsOf(prisma, caller)).filter(({ id }) => projectIds?.includes(id) ?? true);
  const here = projects.map(({ id }) => id);
  const asking = { control, caller, projects, inGroup: projectIds !== null, later };
  if (name === 'help' || name === 'start') return helpFor(prisma, here);
  const known = COMMANDS.find(({ command }) => command === name);
  if (!known) {
    const offers = (await offersIn(prisma, here)).filter((offer) => offer.name === name);
    if (offers.length > 0) return orRefusal(runOwnCommand(asking, offers, rest));
    return [['There is no such command. These work:'], ...(await helpFor(prisma, here))];
  }
  if (projects.length === 0) {
    return [
      [projectIds ? 'You are in no project that posts here.' : 'You are in no project yet. Ask for an invitation.'],
    ];
  }
  return orRefusal(known.answer(asking, rest));
}
