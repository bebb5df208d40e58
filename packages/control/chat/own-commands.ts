/** The commands that a runner's `runner.yaml` declares. One is in Activity before it runs, and is never repeated. */
import { hasRole, redact } from '@steward/core';
import { type OwnCommand, type OwnCommandReply, whyNotWords } from '@steward/protocol';
import { type Membership, requireRole } from '../access/roles.ts';
import { recordActivity } from '../activity/record.ts';
import type { RunnerRef } from '../link/runners.ts';
import { announce } from '../live/changes.ts';
import type { Line } from '../notify/message.ts';
import { Refusal } from '../refusal.ts';
import { reachRunner } from '../runners/find.ts';
import { vitalsOf } from '../runners/vitals.ts';
import { type Store, transact } from '../store.ts';
import { type Asking, firstWord, type LateAnswer } from './asking.ts';

/** `projects` are those in which its role counts. */
type Offer = OwnCommand & { runner: RunnerRef; projects: string[] };

export async function offersIn(store: Store, projectIds?: string[]): Promise<Offer[]> {
  const runners = await store.runner.findMany({
    where: { revokedAt: null },
    select: { id: true, name: true, vitals: true, checkouts: { select: { projectId: true } } },
    orderBy: { name: 'asc' },
  });
  const offers = runners.flatMap(({ vitals, checkouts, ...runner }) =>
    (vitalsOf({ vitals })?.commands ?? []).map((command) => {
      const isAmong = (id: string): boolean => [command.projects, projectIds].every((ids) => ids?.includes(id) ?? true);
      return { ...command, runner, projects: checkouts.map(({ projectId }) => projectId).filter(isAmong) };
    }),
  );
  return offers.filter(({ projects }) => projects.length > 0);
}

/** `@NAME` picks a runner, where several have the command. */
function choose(offers: Offer[], text: string): [Offer, words: string] {
  const [word, rest] = firstWord(text);
  const named = offers.find(({ runner }) => word === `@${runner.name}`);
  if (named) return [named, rest];
  if (offers[0] && offers.length === 1) return [offers[0], text];
  const choices = offers.map(({ name, runner }) => `/${name} @${runner.name}`).join(' or ');
  throw new Refusal('BAD_REQUEST', `Several runners have this command. Write ${choices}.`);
}

function projectFor({ projects }: Asking, offer: Offer): Membership {
  const theirs = projects.filter(({ id }) => offer.projects.includes(id));
  const project = theirs.find(({ role }) => hasRole(role, offer.role)) ?? theirs[0];
  if (!project) throw new Refusal('FORBIDDEN', 'This command is for none of your projects.');
  requireRole(project, offer.role);
  return project;
}

function describeOutcome({ failure, output, cut }: OwnCommandReply): string {
  if (failure) return failure;
  return cut ? 'done; this is the end of its output' : output ? 'done' : 'done, with no output';
}

/** `offers` have one name. What it prints follows as a late answer. */
export async function runOwnCommand(asking: Asking, offers: Offer[], text: string): Promise<Line[]> {
  const { control, caller } = asking;
  const [offer, rest] = choose(offers, text);
  const { name, runner } = offer;
  const { id: projectId } = projectFor(asking, offer);
  const words = rest.split(/\s+/).filter(Boolean);
  const fault = whyNotWords(offer, words);
  if (fault) throw new Refusal('BAD_REQUEST', `${fault} Nothing was run.`);
  const { link } = await reachRunner(control, runner.id);

  await transact(control.prisma, async (tx) => {
    const ran = `Ran ${redact([`/${name}`, ...words].join(' '))} on ${runner.name}`;
    await recordActivity(tx, { projectId, type: 'project', event: 'command', text: ran, by: caller.name });
    await announce(tx, { topic: 'tasks', projectId });
  });
  const headed = (outcome: string): Line[] => [[{ text: `/${name} on ${runner.name}`, strong: true }, ` · ${outcome}`]];
  const answer = link.ask(
    { ask: 'own_command', name, projectId, words },
    async (reply): Promise<LateAnswer> => ({
      lines: headed(describeOutcome(reply)),
      excerpt: reply.output,
    }),
  );
  asking.later(
    answer.catch((error: unknown) =>
      error instanceof Refusal ? { lines: headed(error.message) } : Promise.reject(error),
    ),
  );
  return [];
}
