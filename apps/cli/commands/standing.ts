/** Standing work is set up in `runner.yaml`. These commands only look at it, and ask things of it. */
import { DUTY_KINDS, type DutyKind } from '@steward/core';
import type { DutyView } from '@steward/protocol';
import { type Command, Option } from 'commander';
import { api } from '../api.ts';
import { type Format, fields, indent, localTime, paragraphs, print, table } from '../output.ts';
import { Problem } from '../problem.ts';
import { define, defineGroup } from './define.ts';

type Choice = Format & { project?: string; runner?: string; kind?: DutyKind };

const NONE =
  'No standing work. Targets, probes, rhythms and the world are set up in runner.yaml: see docs/standing.md.';

function describeDuties(duties: DutyView[]): string {
  const hasSeveral = new Set(duties.map(({ runner }) => runner.id)).size > 1;
  return table(
    duties,
    {
      project: ({ project }) => project.name,
      ...(hasSeveral && { runner: ({ runner }) => runner.name }),
      kind: ({ kind }) => kind,
      name: ({ name }) => name,
      state: ({ chip }) => chip.text,
      about: ({ line, purpose }) => line ?? purpose,
    },
    NONE,
  );
}

function factOf(fact: DutyView['facts'][number]): string {
  if ('time' in fact) return localTime(fact.time);
  return 'commit' in fact ? fact.commit.slice(0, 10) : fact.text;
}

const describeDuty = ({ kind, name, project, runner, chip, purpose, line, facts, task, incident }: DutyView): string =>
  paragraphs(
    `${name} · ${kind} of ${project.name} on ${runner.name} · ${chip.text}`,
    [purpose, line].filter(Boolean).join('\n'),
    fields({
      ...Object.fromEntries(facts.map((fact) => [fact.label, factOf(fact)])),
      Card: task && `#${task.number} ${task.title} (${task.id})`,
      Incident: incident?.summary,
    }),
    incident?.excerpt && indent(incident.excerpt),
  );

async function find(name: string, { project, runner, kind }: Choice): Promise<[DutyView, ...DutyView[]]> {
  const all = (await api.duties.list({ project })).filter(
    (duty) => duty.kind === (kind ?? duty.kind) && (!runner || [duty.runner.id, duty.runner.name].includes(runner)),
  );
  const [first, ...others] = all.filter((duty) => duty.name === name || duty.id === name);
  if (first) return [first, ...others];
  const names = [...new Set(all.map((duty) => duty.name))].join(', ');
  throw new Problem(
    `There is no ${kind ?? 'standing work'} called ${name}. ${names ? `Choose one of: ${names}.` : 'It is set up in runner.yaml.'}`,
  );
}

async function findOne(name: string, choice: Choice): Promise<{ project: string; name: string }> {
  const [first, ...others] = await find(name, choice);
  const apart = others.map(({ project, kind }) => {
    if (project.id !== first.project.id) return '--project';
    return kind === first.kind ? '--runner' : '--kind';
  });
  if (apart.length > 0)
    throw new Problem(`Several are called ${name}. Say which with ${[...new Set(apart)].join(' and ')}.`);
  return { project: first.project.id, name: first.id };
}

async function retarget(
  name: string,
  ref: string | undefined,
  { reset, ...choice }: Choice & { reset?: boolean },
): Promise<void> {
  if ((ref === undefined) !== Boolean(reset)) throw new Problem('Name a ref, or give --reset, but not both.');
  const target = await findOne(name, { ...choice, kind: 'target' });
  print(choice, await api.duties.retarget({ ...target, ref: ref ?? null }), ({ line }) => line);
}

export function addStandingCommands(program: Command): void {
  const group = defineGroup(
    program,
    'standing',
    'Targets, probes, rhythms, procedures and the world',
    'steward standing list',
  );
  const on = (usage: string, summary: string, example: string): Command =>
    define(group, usage, summary, `steward standing ${example}`).option('--project <name>', 'only in this project');
  const onOne: typeof on = (...words) =>
    on(...words).option('--runner <name>', 'on this runner, where several have it');
  const kind = (): Option => new Option('--kind <kind>', 'where several kinds have this name').choices(DUTY_KINDS);

  on('list', 'List standing work, and where each piece stands', 'list --project shop').action(async (choice: Choice) =>
    print(choice, await api.duties.list({ project: choice.project }), describeDuties),
  );
  onOne('show <name>', 'Show all that is known of it', 'show production')
    .addOption(kind())
    .action(async (name: string, choice: Choice) =>
      print(choice, await find(name, choice), (duties) => paragraphs(...duties.map(describeDuty))),
    );
  onOne('run <name>', 'Run it now', 'run nightly')
    .addOption(kind())
    .action(async (name: string, choice: Choice) =>
      print(choice, await api.duties.run(await findOne(name, choice)), ({ line }) => line),
    );
  onOne('retarget <name> [ref]', 'Point a target at another branch, tag or commit', 'retarget production v1.4.2')
    .option('--reset', 'follow the ref in runner.yaml again')
    .action(retarget);
}
