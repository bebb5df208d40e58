/** What each button does, through the same functions as the web app. Each returns the line to show. */
import type { Caller } from '../access/caller.ts';
import { type Card, loadCard } from '../cards/card.ts';
import { commandCard } from '../commands/orders.ts';
import type { Control } from '../control.ts';
import { continueIncidents } from '../incidents/continue.ts';
import { changeSettings } from '../projects/projects.ts';
import { Refusal } from '../refusal.ts';
import { lockProjects, type Store, transact } from '../store.ts';
import { type CardDeed, forerunnerOf, verbBehind } from './buttons.ts';
import { treeIn } from './concerns.ts';
import { BUTTON_WORDS } from './message.ts';
import { refreshPosts } from './posts.ts';
import { countSessions, type Told } from './wording.ts';

const DONE_WORDS: Record<CardDeed, string> = {
  continue: 'Told it to continue.',
  retry: 'Queued to retry.',
  stop: 'Stopped.',
  confirm: 'Confirmed, and queued to run.',
  reject: 'Rejected.',
  approve_work: 'Approved.',
  grant: 'Granted more, and queued to run.',
};

export const stale = (): Refusal =>
  new Refusal('CONFLICT', 'That no longer applies, so nothing was done. Follow the link to see how things stand.');

const counted = (count: number): string => (count === 1 ? '1 session' : `${count} sessions`);

/** Call it with the project locked, so that of two presses at once only one counts. */
async function claim(tx: Store, caller: Caller, deed: CardDeed, { id }: Told, card: Card): Promise<void> {
  const concern = await tx.concern.findFirst({ where: { id, settled: false } });
  if (!concern) throw stale();
  const first = forerunnerOf(deed, concern, card, Date.now());
  if (first) {
    const words = Object.entries(BUTTON_WORDS).find(([button]) => button === first.verb)?.[1];
    throw new Refusal('CONFLICT', `${first.by} has already pressed ${words}, so nothing more was done.`);
  }
  await tx.concern.update({ where: { id }, data: { pressed: deed, pressedBy: caller.name, pressedAt: new Date() } });
  if (deed === 'continue') await refreshPosts(tx, [concern.notificationId]);
}

/** A press that the runner refused has not been used up. */
async function release({ prisma }: Control, concerns: Told[]): Promise<void> {
  for (const { id } of concerns) await prisma.concern.updateMany({ where: { id }, data: { pressedAt: null } });
  await refreshPosts(
    prisma,
    concerns.map(({ notificationId }) => notificationId),
  );
}

export async function commandOne(control: Control, caller: Caller, deed: CardDeed, concern: Told): Promise<string> {
  const claimed: Told[] = [];
  try {
    const { pending } = await commandCard(
      control,
      caller,
      { verb: verbBehind(deed), id: concern.cardId ?? '', tree: treeIn(concern.key) },
      async (tx, card) => {
        await claim(tx, caller, deed, concern, card);
        claimed.push(concern);
      },
    );
    return pending ? `${BUTTON_WORDS[deed]} is on its way, and waits for the runner.` : DONE_WORDS[deed];
  } catch (error) {
    await release(control, claimed);
    throw error;
  }
}

/** `live` are all that the message tells of, and `reached` those that this person can continue. */
export async function continueAll(control: Control, caller: Caller, reached: Told[], live: Told[]): Promise<string> {
  const claimed: Told[] = [];
  let refusal = stale();
  await transact(control.prisma, async (tx) => {
    await lockProjects(
      tx,
      reached.map(({ projectId }) => projectId),
    );
    for (const concern of reached) {
      try {
        await claim(tx, caller, 'continue', concern, await loadCard(tx, concern.cardId ?? ''));
        claimed.push(concern);
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        refusal = error;
      }
    }
  });
  if (claimed.length === 0) throw refusal;

  const outcomes = await continueIncidents(control, caller, { ids: claimed.flatMap((each) => each.incidentId ?? []) });
  const refused = outcomes.filter((outcome) => outcome.refusal !== null);
  await release(
    control,
    claimed.filter(({ incidentId }) => refused.some(({ id }) => id === incidentId)),
  );
  const continued = outcomes.length - refused.length;
  if (continued === 0) throw new Refusal('CONFLICT', refused[0]?.refusal ?? refusal.message);
  const left = countSessions(live) - continued;
  const rest = left > 0 ? ` Skipped ${counted(left)} that cannot be continued from here: see Fleet.` : '';
  return `Told ${counted(continued)} to continue.${rest}`;
}

export async function continueAtReset(control: Control, caller: Caller, reached: Told[]): Promise<string> {
  const projects = new Map(reached.map(({ project }) => [project.id, project.name]));
  for (const project of projects.keys()) await changeSettings(control, caller, { project, continueAtReset: true });
  await refreshPosts(
    control.prisma,
    reached.map(({ notificationId }) => notificationId),
  );
  const names = [...projects.values()].join(', ');
  return `Continue at reset is now on for all of ${names}, and stays on. Switch it off in the project’s settings.`;
}
