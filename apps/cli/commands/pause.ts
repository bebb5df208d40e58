import type { Command } from 'commander';
import { api } from '../api.ts';
import { type Format, print } from '../output.ts';
import { define } from './define.ts';

const VERBS = [
  ['pause', 'Stop new rounds and runs from starting. What is running goes on, and is still watched', 'Paused'],
  ['resume', 'Let new work start again', 'Resumed'],
] as const;

export function addPauseCommands(program: Command): void {
  for (const [verb, summary, done] of VERBS) {
    define(program, verb, summary, `steward ${verb} --project shop`)
      .option('--project <name>', 'only this project (default: all that you operate)')
      .action(async ({ project, ...format }: Format & { project?: string }) => {
        print(format, await api.projects[verb]({ project }), (projects) =>
          projects.length > 0 ? `${done} ${projects.map(({ name }) => name).join(', ')}.` : 'You have no project.',
        );
      });
  }
}
