/** Gives a draft its runner: the one that a person chose, or the one that core's rule picks. */
import { type AgentName, type Berth, holdsAPlace, placeCard } from '@steward/core';
import { accountRecord, checkoutRecord } from '@steward/protocol';
import type { ProjectRef } from '../access/roles.ts';
import { type Card, loadCards } from '../cards/card.ts';
import { standingOf } from '../cards/standing.ts';
import type { Control } from '../control.ts';
import type { RunnerRef } from '../link/runners.ts';
import { Refusal } from '../refusal.ts';
import { RUNNER_REF, type Store } from '../store.ts';
import { named, noCheckoutOn } from './find.ts';
import { vitalsOf } from './vitals.ts';

/** What `runner.yaml` starts with, for a runner that has not said. */
const USUAL_ROUNDS_AT_ONCE = 8;

type Host = RunnerRef & Omit<Berth, 'hindered'> & { revoked: boolean; hinderedAgents: AgentName[] | 'all' };

/** The id of the project's runner that a person named. Null and undefined, which choose none, stay as they are. */
export async function chooseRunner(
  store: Store,
  project: ProjectRef,
  wanted: string | null | undefined,
): Promise<string | null | undefined> {
  if (wanted === null || wanted === undefined) return wanted;
  const where = { checkouts: { some: { projectId: project.id } } };
  const runners = await store.runner.findMany({ where, ...RUNNER_REF, orderBy: { name: 'asc' } });
  const found = named(runners, wanted);
  if (found) return found.id;
  throw noCheckoutOn(wanted, project, runners);
}

/** Another project's card that cannot start is in nobody's way. This project's will start when the new one does. */
function weighsOn(card: Card, projectId: string): boolean {
  if (standingOf(card).status !== 'queued') return card.task !== null && holdsAPlace(card.task, card.incident);
  return card.project.id === projectId || !(card.halt || card.hindrance || card.hold);
}

async function hostsOf({ links }: Control, tx: Store, projectId: string): Promise<Host[]> {
  const checkouts = await tx.checkout.findMany({
    where: { projectId },
    include: { runner: { include: { accounts: true } } },
    orderBy: { runner: { name: 'asc' } },
  });
  const runnerId = { in: checkouts.map((checkout) => checkout.runnerId) };
  const busy = [{ status: { in: ['queued', 'running'] } }, { commands: { some: { handledAt: null } } }];
  const cards = checkouts.length > 1 ? await loadCards(tx, { runnerId, OR: busy }) : [];
  return checkouts.map(({ runner, record }) => {
    const { id, name, draining } = runner;
    const vitals = vitalsOf(runner);
    const held = runner.accounts
      .map((account) => accountRecord.parse(account.record))
      .filter(({ hold }) => hold && (hold.until ?? Number.POSITIVE_INFINITY) > Date.now());
    const hindered = [...checkoutRecord.parse(record).hindrances, ...held].map(({ agent }) => agent);
    return {
      ...{ id, name, draining, connected: links.has(id), revoked: runner.revokedAt !== null },
      hinderedAgents: vitals?.projectIds.includes(projectId) === false ? 'all' : hindered,
      roundsAtOnce: vitals?.rounds.atOnce ?? USUAL_ROUNDS_AT_ONCE,
      load: cards.filter((card) => card.runner?.id === id && weighsOn(card, projectId)).length,
    };
  });
}

function whyNowhere(hosts: Host[], { project, chosen }: Card): string {
  if (hosts.length === 0) return `${project.name} has no checkout on any runner. Add one, then run the card.`;
  const states = hosts.map(({ name, revoked }) => `${name} is ${revoked ? 'revoked' : 'drained'}`);
  const remedy = hosts.every(({ revoked }) => revoked) ? 'Pair it again' : `Undrain ${hosts.length > 1 ? 'one' : 'it'}`;
  return `${new Intl.ListFormat('en-GB').format(states)}. ${remedy}, or ${chosen ? 'choose' : 'add a checkout on'} another runner.`;
}

/** Gives the card with its runner, or why it can have none. Each card counts against those after it. */
export type Place = (card: Card) => Card | Refusal;

/** Call it with the project locked. */
export async function openPlacement(control: Control, tx: Store, projectId: string): Promise<Place> {
  const all = await hostsOf(control, tx, projectId);
  return (card) => {
    const hosts = all.filter(({ id }) => id === (card.chosen?.id ?? id));
    const berths = hosts
      .filter(({ revoked }) => !revoked)
      .map((host) => {
        const hindered = host.hinderedAgents === 'all' || host.hinderedAgents.includes(card.agent);
        return { ...host, hindered, host };
      });
    const host = placeCard(berths)?.host;
    if (!host) return new Refusal('CONFLICT', whyNowhere(hosts, card));
    host.load++;
    return { ...card, runner: { id: host.id, name: host.name } };
  };
}
