/** Adding a project, or another checkout of one, reaches into a runner's host, so only the owner may. */
import { DEFAULT_SETTINGS, isSameRemote, NOT_ON_GITHUB, type Settings } from '@steward/core';
import {
  type CheckoutRecord,
  checkoutRecord,
  type ProjectView,
  type ProposalView,
  type Suggestion,
} from '@steward/protocol';
import type { Caller } from '../access/caller.ts';
import { enterProject, requireOwner } from '../access/roles.ts';
import { recordProjectActivity } from '../activity/record.ts';
import type { Control } from '../control.ts';
import { newId } from '../ids.ts';
import type { RunnerRef } from '../link/runners.ts';
import { Refusal } from '../refusal.ts';
import { reachRunner } from '../runners/find.ts';
import { noteCheckout, vitalsOf } from '../runners/vitals.ts';
import { lockProjects, type Store, toJson, transact } from '../store.ts';
import { projectToJoin, remotesOf } from './joining.ts';
import { freeName } from './names.ts';
import { getProject } from './projects.ts';

type Place = { path: string; runner?: string };
type Addition = Place & { name?: string; project?: string; install: boolean; copy?: string[] } & Pick<
    Settings,
    'shipContent' | 'publish'
  >;
type Chosen = { name: string } & Pick<Settings, 'agent' | 'shipContent' | 'publish'>;

const takenNames = async (store: Store): Promise<string[]> =>
  (await store.project.findMany({ select: { name: true } })).map(({ name }) => name);

const nameIsTaken = (name: string): Refusal =>
  new Refusal('CONFLICT', `There is a project called ${name} already. Choose another name.`);

export async function suggestRepositories(
  control: Control,
  caller: Caller,
  input: Pick<Place, 'runner'> = {},
): Promise<Suggestion[]> {
  requireOwner(caller);
  const { link } = await reachRunner(control, input.runner);
  return link.ask({ ask: 'suggest' }, async ({ suggestions }) => suggestions);
}

export async function inspectRepository(
  control: Control,
  caller: Caller,
  { path, name, ...input }: Place & { name?: string },
): Promise<ProposalView> {
  requireOwner(caller);
  const { runner, link } = await reachRunner(control, input.runner);
  const proposal = await link.ask({ ask: 'inspect', path }, async (reply) => reply.proposal);
  return {
    ...proposal,
    name: freeName(proposal.name, await takenNames(control.prisma)),
    runner: { id: runner.id, name: runner.name },
    joins: await projectToJoin(control.prisma, runner, proposal, name),
  };
}

async function createProject(tx: Store, owner: Caller, id: string, { name, ...chosen }: Chosen): Promise<void> {
  const taken = await takenNames(tx);
  await tx.project.create({
    data: {
      id,
      // The runner has accepted the checkout by now, so a name that was taken meanwhile must not fail.
      name: taken.includes(name) ? freeName(name, taken) : name,
      settings: { ...DEFAULT_SETTINGS, ...chosen },
      members: { create: { userId: owner.id, role: 'administrator' } },
    },
  });
}

/** `isNew` is false for a path that `runner.yaml` had already, under a project id that the runner has named. */
async function storeCheckout(
  tx: Store,
  owner: Caller,
  { runner, checkout, isNew }: { runner: RunnerRef; checkout: CheckoutRecord; isNew: boolean },
  chosen: Chosen,
): Promise<void> {
  const { projectId, path } = checkout;
  const key = { projectId, runnerId: runner.id };
  await lockProjects(tx, [projectId]);
  const known = await tx.project.findUnique({ where: { id: projectId }, include: { checkouts: true } });
  if (known && !isNew) {
    if (known.checkouts.some(({ runnerId }) => runnerId === runner.id)) {
      throw new Refusal('CONFLICT', `${path} is already added as ${known.name}. Use that project.`);
    }
    // A runner's word does not get it into a project: the repository must be that project's.
    if (known.checkouts.length > 0 && !remotesOf(known).some((remote) => isSameRemote(remote, checkout.remote))) {
      throw new Refusal(
        'CONFLICT',
        `runner.yaml on ${runner.name} has ${path} as a checkout of ${known.name}, whose remote is another. Add it with --project ${known.name}, or take it out of that file.`,
      );
    }
    await enterProject(tx, owner, projectId, 'administrator');
  }
  if (!known) await createProject(tx, owner, projectId, chosen);
  const record = toJson(checkoutRecord, checkout);
  await tx.checkout.upsert({ where: { projectId_runnerId: key }, create: { ...key, record }, update: { record } });
  const text = known ? `Checkout added on ${runner.name}, at ${path}` : `Project added from ${path}`;
  await recordProjectActivity(tx, projectId, 'added', text, owner.name);
  await noteCheckout(tx, runner.id, projectId);
}

/** A checkout that joins a project takes that project's name and settings. */
export async function addProject(control: Control, caller: Caller, addition: Addition): Promise<ProjectView> {
  requireOwner(caller);
  const { prisma } = control;
  const { path, install, copy = null, shipContent, publish = 'branch' } = addition;
  // A project that has no remote is joined only when it is asked for, so its name is simply taken.
  const namesake =
    addition.name &&
    (await prisma.project.findUnique({ where: { name: addition.name }, include: { checkouts: true } }));
  if (namesake && !addition.project && remotesOf(namesake).length === 0) throw nameIsTaken(namesake.name);
  const proposal = await inspectRepository(control, caller, addition);
  const wanted = addition.project ?? proposal.joins?.id;
  const joined = wanted === undefined ? null : await enterProject(prisma, caller, wanted, 'administrator');
  const name = addition.name ?? proposal.name;
  if (!joined && (await takenNames(prisma)).includes(name)) throw nameIsTaken(name);
  const problem = proposal.forge ? proposal.forge.problem : NOT_ON_GITHUB;
  if (!joined && publish === 'pull_request' && problem) throw new Refusal('CONFLICT', problem);

  const { runner, link } = await reachRunner(control, proposal.runner.id);
  const projectId = joined?.id ?? newId(12);
  const id = await link.ask({ ask: 'add_checkout', projectId, path, install, copy }, async ({ checkout }) => {
    const isNew = checkout.projectId === projectId;
    if (!isNew && addition.project !== undefined) {
      throw new Refusal(
        'CONFLICT',
        `runner.yaml on ${runner.name} has ${checkout.path} as another project’s checkout. Take it out of that file first.`,
      );
    }
    // The runner may have known this checkout while we did not, and then all that it reported of it was skipped.
    const hasMissed = !isNew || vitalsOf(runner)?.projectIds.includes(projectId) === true;
    await transact(prisma, async (tx) => {
      await storeCheckout(
        tx,
        caller,
        { runner, checkout, isNew },
        { name, agent: proposal.agent, shipContent, publish },
      );
      if (hasMissed) await tx.runner.update({ where: { id: runner.id }, data: { journalId: null } });
    });
    if (hasMissed) link.close('Connect again and send a snapshot.');
    return checkout.projectId;
  });
  control.queues.wake(runner.id);
  return getProject(control, caller, { project: id });
}
