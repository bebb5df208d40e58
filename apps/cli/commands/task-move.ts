import type { CardDetail } from '@steward/protocol';
import type { Command } from 'commander';
import { api } from '../api.ts';
import { type Format, print } from '../output.ts';
import { defineOnTask, findTaskId } from './find-task.ts';

function afterMoving({ id, project, number, runner, moving, status }: CardDetail): string {
  const card = `${project.name} #${number}`;
  if (moving.to) return `${card} is on its way to ${moving.to}. See \`steward task show ${id}\`.`;
  return `${card} is on ${runner?.name} now, and ${status === 'review' ? 'in review' : status}`;
}

export function addMoveCommand(task: Command): void {
  defineOnTask(
    task,
    'move <task>',
    'Move it to another runner, which continues it',
    'steward task move 12 --to build-2',
  )
    .requiredOption('--to <runner>', 'the runner’s name or id')
    .action(async (reference: string, options: Format & { project?: string; to: string }) => {
      print(
        options,
        await api.moves.make({ id: await findTaskId(reference, options.project), to: options.to }),
        afterMoving,
      );
    });
}
