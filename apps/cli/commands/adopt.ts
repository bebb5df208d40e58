import { setTimeout as sleep } from 'node:timers/promises';
import { LIMITS, seconds } from '@steward/core';
import type { OutcomesView } from '@steward/protocol';
import type { Command } from 'commander';
import { api } from '../api.ts';
import { type Format, oneLine, print } from '../output.ts';
import { Problem } from '../problem.ts';
import { define } from './define.ts';
import { type Found, findSlot } from './find-slot.ts';

/** The runner takes a few seconds to find a session that has just been started. */
const DISCOVERY_MS = seconds(8);
const LOOK_EVERY_MS = 400;

type Options = Format & { project?: string; runner?: string };
/** `id` is null where the name fitted no one slot. */
type Outcome = Omit<OutcomesView[number], 'id'> & { id: string | null };

async function findAll(names: string[], { project, runner }: Options): Promise<[string, Found][]> {
  for (const until = Date.now() + DISCOVERY_MS; ; await sleep(LOOK_EVERY_MS)) {
    const all = await api.sessions.list({ project });
    const sessions = all.filter((one) => runner === undefined || [one.runner.id, one.runner.name].includes(runner));
    const found = names.map((name): [string, Found] => [name, findSlot(name, sessions)]);
    if (Date.now() >= until || !found.some(([, one]) => 'refusal' in one && one.mayAppear)) return found;
  }
}

const describeOutcome = ({ name, task, refusal }: Outcome): string =>
  oneLine(refusal ? `${name} was not adopted. ${refusal}` : `${name} is now card #${task?.number} (${task?.id})`);

async function adopt(names: string[], options: Options): Promise<void> {
  if (names.length > LIMITS.sessionsAtOnce) throw new Problem(`Name at most ${LIMITS.sessionsAtOnce} panes at once.`);
  const found = await findAll([...new Set(names)], options);
  const ids = [...new Set(found.flatMap(([, one]) => ('session' in one ? one.session.id : [])))];
  const outcomes: Outcome[] = [
    ...(ids.length > 0 ? await api.sessions.adopt({ ids }) : []),
    ...found.flatMap(([name, one]) => ('refusal' in one ? { id: null, name, task: null, refusal: one.refusal } : [])),
  ];
  print(options, outcomes, () => outcomes.map(describeOutcome).join('\n'));
  if (outcomes.some(({ refusal }) => refusal)) process.exitCode = 1;
}

export function addAdoptCommand(program: Command): void {
  define(
    program,
    'adopt <pane...>',
    'Turn sessions that you started into cards, in place. Name each by pane id, tmux target, session name or slot id',
    'steward adopt %3 work:1.0 review',
  )
    .option('--project <name>', 'look only among this project’s')
    .option('--runner <name>', 'look only on this runner’s host')
    .action(adopt);
}
