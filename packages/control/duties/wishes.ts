/** Run now, and retarget. Each is asked of the runner while the person waits, and is never stored or repeated. */
import { type DutyKind, type DutyWish, nameOfDuty } from '@steward/core';
import type { Caller } from '../access/caller.ts';
import { enterProject, type ProjectRef } from '../access/roles.ts';
import { recordActivity } from '../activity/record.ts';
import type { Control } from '../control.ts';
import { announce } from '../live/changes.ts';
import { Refusal } from '../refusal.ts';
import { namesOf, reachRunner } from '../runners/find.ts';
import { transact } from '../store.ts';
import { dutiesOf, type KnownDuty } from './views.ts';

type Named = { project: string; name: string; kind?: DutyKind; runner?: string };

function choose(all: KnownDuty[], project: ProjectRef, { name, kind, runner }: Named): KnownDuty {
  const ofKind = all.filter(({ duty }) => duty.kind === (kind ?? duty.kind));
  const onRunner = ofKind.filter((one) => runner === undefined || [one.runner.id, one.runner.name].includes(runner));
  const found = onRunner.filter(({ duty }) => duty.name === name || duty.id === name);
  const [first, second] = found;
  if (!first) {
    const names = [...new Set(onRunner.map(({ duty }) => duty.name))].join(', ');
    const next = names ? `Choose one of: ${names}.` : 'Standing work is set up in runner.yaml.';
    const where = runner === undefined ? '' : ` on ${runner}`;
    throw new Refusal('NOT_FOUND', `${project.name} has no ${kind ?? 'standing work'} called ${name}${where}. ${next}`);
  }
  if (!second) return first;
  const kinds = [...new Set(found.map(({ duty }) => duty.kind))];
  throw new Refusal(
    'BAD_REQUEST',
    kinds.length > 1
      ? `${name} is a ${kinds.join(' and a ')}. Say which kind you mean.`
      : `Several runners have ${name}. Say which: ${namesOf(found.map((one) => one.runner))}.`,
  );
}

async function ask(control: Control, caller: Caller, named: Named, wish: DutyWish): Promise<{ line: string }> {
  const project = await enterProject(control.prisma, caller, named.project, 'operator');
  const { duty, runner } = choose(await dutiesOf(control.prisma, [project.id]), project, named);
  const { link } = await reachRunner(control, runner.id);
  const { line } = await link.ask({ ask: 'duty', dutyId: duty.id, by: caller.name, wish }, async (reply) => reply);

  const subject = { projectId: project.id, sessionId: duty.id, sessionName: nameOfDuty(duty) };
  const text = `${wish.wish === 'run' ? 'Run now' : 'Retargeted'} · ${line}`;
  await transact(control.prisma, async (tx) => {
    await recordActivity(tx, { ...subject, type: 'project', event: 'duty_asked', text, by: caller.name });
    await announce(tx, { topic: 'tasks', projectId: project.id });
  });
  return { line };
}

export const runDuty = (control: Control, caller: Caller, named: Named): Promise<{ line: string }> =>
  ask(control, caller, named, { wish: 'run' });

export const retargetDuty = (
  control: Control,
  caller: Caller,
  { ref, ...named }: Omit<Named, 'kind'> & { ref: string | null },
): Promise<{ line: string }> => ask(control, caller, { ...named, kind: 'target' }, { wish: 'retarget', ref });
