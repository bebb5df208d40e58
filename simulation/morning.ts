/** What must be true once every fault has healed and everything has had time to arrive. */
import { isDeepStrictEqual } from 'node:util';
import { type Incident, liveRound } from '@steward/core';
import type { PrismaClient } from '@steward/db';
import { incidentRecord, taskRecord } from '@steward/protocol';
import { SettingsCache } from '../runner/link/settings.ts';
import type { Parts } from '../runner/parts.ts';
import { PROJECT } from './host.ts';
import type { Plane } from './plane.ts';
import { HOME } from './promises.ts';
import { chat } from './world/chat.ts';
import { sessions } from './world/sessions.ts';
import { demand, trace } from './world/trace.ts';

/** What travels whether or not the project ships content. */
const gistOf = (incident: Incident): object => ({ ...incident, excerpt: null, prompt: incident.prompt?.id });

/** `recorded` is each incident as the runner last recorded it. */
export async function checkMorning(
  prisma: PrismaClient,
  { tasks, incidents, journal }: Parts,
  recorded: Map<string, Incident>,
  plane: Plane,
): Promise<void> {
  const [rows, concerns, activity, cards] = await Promise.all([
    prisma.incident.findMany(),
    prisma.concern.findMany(),
    prisma.activity.findMany(),
    prisma.card.findMany(),
  ]);
  demand(plane.acknowledged === journal.seq, 'The journal was never reported to its end');
  demand(plane.commands.size === 0, 'A command was never answered');
  const { shipContent } = new SettingsCache(HOME.settings).of(PROJECT);
  demand(shipContent === plane.settings.shipContent, 'The next start would obey old settings');
  for (const task of tasks.all()) {
    const copy = taskRecord.safeParse(cards.find(({ id }) => id === task.id)?.task).data;
    demand(copy?.revision === task.revision, 'A card is behind its task for good');
    // Nothing has moved for longer than silence is borne, so every round that is still live needs a person.
    const isStuck = liveRound(task) && sessions.has(task.id);
    demand(!isStuck || incidents.live(task.id)?.status === 'escalated', 'Promise 6: a stuck round was never escalated');
  }
  for (const { notificationId, settled } of concerns) {
    const id = String(notificationId);
    demand(chat.told.has(id) || chat.bygone.has(id), 'Promise 6: a notification never reached the chat');
    demand(settled || chat.told.has(id), 'Promise 6: what needs a person was only ever told as over');
    demand(settled || !chat.shownOver.has(id), 'Promise 6: the chat says that what needs a person is over');
  }

  // What a snapshot stands for is summed up in it, and the first stands for nothing.
  const isWhole = plane.snapshots === 1;
  for (const incident of recorded.values()) {
    const row = rows.find(({ id }) => id === incident.id);
    const unsettled = concerns.filter(({ incidentId, settled }) => incidentId === incident.id && !settled);
    const isOver = incident.status === 'resolved';
    trace(isOver ? 'incident resolved' : 'incident delivered', incident.id.slice(0, 4));
    if (isOver) demand(!row?.live && unsettled.length === 0, 'A resolved incident still asks for a person');
    else
      demand(
        incident.status === 'escalated' && unsettled.length > 0,
        'Promise 6: an incident was neither resolved nor delivered',
      );
    if (isOver && !isWhole) continue;

    demand(
      row && isDeepStrictEqual(gistOf(incidentRecord.parse(row.record)), gistOf(incident)),
      'An incident’s row is not as recorded',
    );
    const told = (event: string): number =>
      activity.filter((entry) => entry.incidentId === incident.id && entry.event === event).length;
    demand(told('opened') === 1 && told('action_taken') === incident.actions.length, 'An entry was not applied once');
  }
}
