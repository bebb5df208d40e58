import type { Command } from 'commander';
import { api } from '../api.ts';
import { Problem } from '../problem.ts';
import { define } from './define.ts';

/** A command on one task, which is named by its id or by its number on the board. */
export const defineOnTask = (parent: Command, usage: string, summary: string, example: string): Command =>
  define(parent, usage, summary, example).option('--project <name>', 'the project that the task’s number belongs to');

export async function findTaskId(reference: string, project: string | undefined): Promise<string> {
  const [, named, number] = /^(?:([^#\s]*)#)?(\d{1,7})$/.exec(reference) ?? [];
  if (number === undefined) return reference;
  const cards = (await api.tasks.list({ project: named || project })).filter((card) => card.number === Number(number));
  const [card, another] = cards;
  if (!card) throw new Problem(`There is no task #${number}. See \`steward task list\`.`);
  if (!another) return card.id;
  const names = cards.map((each) => each.project.name).join(', ');
  throw new Problem(`Several projects have a task #${number} (${names}). Add --project, or use the task’s id.`);
}
