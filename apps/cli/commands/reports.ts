import { ACTIVITY_TYPES, type ActivityView, STEWARD_EVENTS } from '@steward/protocol';
import { type Command, Option } from 'commander';
import { api } from '../api.ts';
import { type Format, localTime, print, remark, table } from '../output.ts';
import { define, wholeNumberFrom } from './define.ts';
import { describeIncidents } from './describe-task.ts';
import { findTaskId } from './find-task.ts';

type ActivityOptions = Format & {
  project?: string;
  task?: string;
  type?: ActivityView['type'];
  event?: string;
  search?: string;
  limit: number;
};

const PAGE_SIZE = 200;

async function listActivity({ json, task, limit, ...filters }: ActivityOptions): Promise<void> {
  const taskId = task === undefined ? undefined : await findTaskId(task, filters.project);
  const entries: ActivityView[] = [];
  let before: string | undefined;
  do {
    const page = await api.activity.list({
      ...filters,
      taskId,
      before,
      limit: Math.min(PAGE_SIZE, limit - entries.length),
    });
    entries.push(...page.entries);
    before = page.next ?? undefined;
  } while (before && entries.length < limit);

  print({ json }, entries, () =>
    table(
      entries,
      {
        time: ({ at }) => localTime(at),
        about: (entry) => `${entry.project.name} ${entry.task ? `#${entry.task.number}` : (entry.session?.name ?? '')}`,
        by: ({ by }) => by,
        what: ({ text }) => text,
      },
      'No activity.',
    ),
  );
  if (before && !json) remark('There is more. Raise --limit to see it.');
}

export function addReportCommands(program: Command): void {
  define(program, 'incidents', 'List what is stuck, and what Steward did about it', 'steward incidents --all')
    .option('--project <name>', 'only this project’s')
    .option('--all', 'resolved ones too, up to the newest 1,000')
    .action(async ({ project, all, ...format }: Format & { project?: string; all?: boolean }) => {
      const whenEmpty = all ? 'No incidents.' : 'Nothing is stuck.';
      print(format, await api.incidents.list({ project, all }), (incidents) => describeIncidents(incidents, whenEmpty));
    });

  define(program, 'activity', 'List what happened, newest first', 'steward activity --type steward --event needs_you')
    .option('--project <name>', 'only this project’s')
    .option('--task <task>', 'only this task’s, by id or number')
    .addOption(new Option('--type <type>', 'only of this type').choices(ACTIVITY_TYPES))
    .option('--event <event>', `only this event, such as ${STEWARD_EVENTS.join(', ')}`)
    .option('--search <text>', 'only entries that hold this text')
    .option('--limit <number>', 'how many entries', wholeNumberFrom({ min: 1, max: 10_000 }), 50)
    .action(listActivity);
}
