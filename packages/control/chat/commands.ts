/** The slash commands of a chat. Each answers in lines that any channel can write out. */
import { hasRole } from '@steward/core';
import type { Caller } from '../access/caller.ts';
import { membershipsOf } from '../access/roles.ts';
import type { Control } from '../control.ts';
import type { Line } from '../notify/message.ts';
import { pause, resume } from '../projects/projects.ts';
import { type Answerer, firstWord, orRefusal, projectsNamed } from './asking.ts';
import { answerAway, answerDigest } from './digests.ts';
import { answerStatus, answerTasks } from './reports.ts';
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

const COMMANDS: { command: string; takes: string; description: string; answer: Answerer }[] = [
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
  { command: 'task', takes: '', description: 'Show, answer or steer one card', answer: answerTask },
];

export const COMMAND_MENU = [
  ...COMMANDS.map(({ command, description }) => ({ command, description })),
  { command: 'help', description: 'List the commands' },
];

const HELP: Line[] = [
  ...COMMANDS.filter(({ takes }) => takes).map(({ command, takes, description }) => [
    `/${command} ${takes} · ${description}`,
  ]),
  [],
  ...TASK_HELP,
];

/** `projectIds` is null in a person's own chat, and in a group the projects that post there. */
export async function answerCommand(
  control: Control,
  caller: Caller,
  { text, projectIds }: { text: string; projectIds: string[] | null },
): Promise<Line[]> {
  const [word, rest] = firstWord(text.replace(/[\0\p{Surrogate}]/gu, ''));
  const name = word.slice(1).toLowerCase();
  const known = COMMANDS.find(({ command }) => command === name);
  if (!known) return name === 'help' || name === 'start' ? HELP : [['There is no such command. These work:'], ...HELP];
  const projects = (await membershipsOf(control.prisma, caller)).filter(({ id }) => projectIds?.includes(id) ?? true);
  if (projects.length === 0) {
    return [
      [projectIds ? 'You are in no project that posts here.' : 'You are in no project yet. Ask for an invitation.'],
    ];
  }
  return orRefusal(known.answer({ control, caller, projects, inGroup: projectIds !== null }, rest));
}
