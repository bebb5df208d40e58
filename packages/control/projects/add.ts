/** Adding a project reaches into the runner's host, so only the owner may. */
import { DEFAULT_SETTINGS, NOT_ON_GITHUB, type Settings } from '@steward/core';
import {
  type CheckoutRecord,
  checkoutRecord,
  type ProjectView,
  type Proposal,
  type Suggestion,
} from '@steward/protocol';
import type { Caller } from '../access/caller.ts';
import { LOCAL_RUNNER_ID } from '../access/first-start.ts';
import { requireOwner } from '../access/roles.ts';
import { recordProjectActivity } from '../activity/record.ts';
import type { Control } from '../control.ts';
import { newId } from '../ids.ts';
import type { Link } from '../link/link.ts';
import { Refusal } from '../refusal.ts';
import { type Store, toJson, transact } from '../store.ts';
import { freeName } from './names.ts';
import { getProject } from './projects.ts';

type Addition = { path: string; name?: string; install: boolean; copy?: string[] } & Pick<
  Settings,
  'shipContent' | 'publish'
>;

function localLink({ links }: Control): Link {
  const link = links.get(LOCAL_RUNNER_ID);
  if (link) return link;
  throw new Refusal(
    'SERVICE_UNAVAILABLE',
    'The runner is not connected to this server. Check that `steward up` is running, then try again.',
  );
}

const takenNames = async (store: Store): Promise<string[]> =>
  (await store.project.findMany({ select: { name: true } })).map(({ name }) => name);

export async function suggestRepositories(control: Control, caller: Caller): Promise<Suggestion[]> {
  requireOwner(caller);
  return localLink(control).ask({ ask: 'suggest' }, async ({ suggestions }) => suggestions);
}

export async function inspectRepository(control: Control, caller: Caller, input: { path: string }): Promise<Proposal> {
  requireOwner(caller);
  return localLink(control).ask({ ask: 'inspect', path: input.path }, async ({ proposal }) => ({
    ...proposal,
    name: freeName(proposal.name, await takenNames(control.prisma)),
  }));
}

async function createProject(
  tx: Store,
  owner: Caller,
  checkout: CheckoutRecord,
  { name, ...chosen }: { name: string } & Pick<Settings, 'agent' | 'shipContent' | 'publish'>,
): Promise<void> {
  const id = checkout.projectId;
  const known = await tx.project.findUnique({ where: { id } });
  if (known) throw new Refusal('CONFLICT', `${checkout.path} is already added as ${known.name}. Use that project.`);
  const taken = await takenNames(tx);
  await tx.project.create({
    data: {
      id,
      // The runner has accepted the checkout by now, so a name that was taken meanwhile must not fail.
      name: taken.includes(name) ? freeName(name, taken) : name,
      settings: { ...DEFAULT_SETTINGS, ...chosen },
      members: { create: { userId: owner.id, role: 'administrator' } },
      checkouts: { create: { runnerId: LOCAL_RUNNER_ID, record: toJson(checkoutRecord, checkout) } },
    },
  });
  await recordProjectActivity(tx, id, 'added', `Project added from ${checkout.path}`, owner.name);
}

export async function addProject(control: Control, caller: Caller, addition: Addition): Promise<ProjectView> {
  requireOwner(caller);
  const { path, install, copy = null, shipContent, publish = 'branch' } = addition;
  if (addition.name && (await takenNames(control.prisma)).includes(addition.name)) {
    throw new Refusal('CONFLICT', `There is a project called ${addition.name} already. Choose another name.`);
  }
  const proposal = await inspectRepository(control, caller, { path });
  const problem = proposal.forge ? proposal.forge.problem : NOT_ON_GITHUB;
  if (publish === 'pull_request' && problem) throw new Refusal('CONFLICT', problem);
  const name = addition.name ?? proposal.name;
  const link = localLink(control);
  const projectId = newId(12);
  const id = await link.ask({ ask: 'add_checkout', projectId, path, install, copy }, async ({ checkout }) => {
    // The runner knew this repository and we did not: all that it has reported of it was skipped.
    const forgotten = checkout.projectId !== projectId;
    await transact(control.prisma, async (tx) => {
      await createProject(tx, caller, checkout, { name, agent: proposal.agent, shipContent, publish });
      if (forgotten) await tx.runner.update({ where: { id: LOCAL_RUNNER_ID }, data: { journalId: null } });
    });
    if (forgotten) link.close('Connect again and send a snapshot.');
    return checkout.projectId;
  });
  control.queues.wake(LOCAL_RUNNER_ID);
  return getProject(control, caller, { project: id });
}
