/** Continue all. Only a card's round is ever told anything. */
import type { OutcomesView } from '@steward/protocol';
import type { Caller } from '../access/caller.ts';
import { inProjects, membershipsOf } from '../access/roles.ts';
import { loadCard } from '../cards/card.ts';
import { issue } from '../commands/issue.ts';
import { commandSeveral, type Target } from '../commands/several.ts';
import type { Control } from '../control.ts';
import { Refusal } from '../refusal.ts';
import type { Store } from '../store.ts';
import { type KnownIncident, loadIncidents } from './views.ts';

const UNKNOWN = 'There is no such incident in your projects. Check the list of incidents.';
const A_SLOT = 'Skipped: it is a slot, and Steward never types into one. Continue it in its terminal, or adopt it.';
const A_RUN = 'Skipped: it is a run, which takes no input. Start it again once it has ended.';
const A_BUDGET = 'Skipped: it is about a budget, not a session. Raise the limit, or wait for the day to turn.';
const A_HOST = 'Skipped: it is about a host, not a session. It ends by itself once the host is well.';
const A_DUTY = 'Skipped: it is about standing work, not a session. It ends by itself once that recovers.';
const OVER = 'Skipped: that incident is over.';

async function carryOn(
  tx: Store,
  caller: Caller,
  { incident, task, hostId }: KnownIncident,
): ReturnType<Target['command']> {
  if (hostId) throw new Refusal('CONFLICT', A_HOST);
  if (incident.dutyId) throw new Refusal('CONFLICT', A_DUTY);
  if (incident.kind === 'budget') throw new Refusal('CONFLICT', A_BUDGET);
  if (incident.taskId === null) throw new Refusal('CONFLICT', incident.runId === null ? A_SLOT : A_RUN);
  const card = task && (await loadCard(tx, task.id));
  if (!card?.task || card.incident?.id !== incident.id) throw new Refusal('CONFLICT', OVER);
  return { ...(await issue(tx, caller, card, { verb: 'continue', round: card.task.rounds.length })), task };
}

export async function continueIncidents(
  control: Control,
  caller: Caller,
  { ids }: { ids: string[] },
): Promise<OutcomesView> {
  const projects = await membershipsOf(control.prisma, caller);
  const incidents = await loadIncidents(control.prisma, { id: { in: ids }, ...inProjects(projects) });
  const targets = incidents.map(
    (known): Target => ({
      ...{ id: known.incident.id, projectId: known.project.id, name: known.subject, task: known.task },
      command: (tx) => carryOn(tx, caller, known),
    }),
  );
  return commandSeveral(control, { ids, projects, targets, unknown: UNKNOWN });
}
