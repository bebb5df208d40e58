/** A person names a runner by its name or its id. */
import type { Prisma } from '@steward/db';
import type { Caller } from '../access/caller.ts';
import { localTokenOf } from '../access/first-start.ts';
import { hashSecret } from '../access/secrets.ts';
import type { Control } from '../control.ts';
import type { Link } from '../link/link.ts';
import type { RunnerRef } from '../link/runners.ts';
import { Refusal } from '../refusal.ts';
import type { Store } from '../store.ts';

export type RunnerRow = Prisma.RunnerGetPayload<object>;

export const PRESENT = { removedAt: null } satisfies Prisma.RunnerWhereInput;

export function requireHostKeeper({ isOwner }: Caller): void {
  if (!isOwner) throw new Refusal('FORBIDDEN', 'Only the owner of this Steward can add or change a runner. Ask them.');
}

export const namesOf = (runners: RunnerRef[]): string => runners.map(({ name }) => name).join(', ');

export const named = <T extends RunnerRef>(runners: T[], wanted: string): T | undefined =>
  runners.find(({ id }) => id === wanted) ?? runners.find(({ name }) => name === wanted);

export async function findRunner(store: Store, wanted: string): Promise<RunnerRow> {
  const all = await store.runner.findMany({ where: PRESENT, orderBy: { name: 'asc' } });
  const found = named(all, wanted);
  if (found) return found;
  const choice = all.length > 0 ? `Choose one of: ${namesOf(all)}.` : 'Add one with `steward runner add`.';
  throw new Refusal('NOT_FOUND', `There is no runner called ${wanted}. ${choice}`);
}

/** `choices` are the runners that would have done. */
export function noCheckoutOn(wanted: string, project: { name: string }, choices: RunnerRef[]): Refusal {
  const choice = choices.length > 0 ? `Choose one of: ${namesOf(choices)}.` : 'Nor has any other.';
  return new Refusal('BAD_REQUEST', `No runner called ${wanted} has a checkout of ${project.name}. ${choice}`);
}

/** Held until the transaction ends, so that no two runners come to have one name. Take it before any project. */
export async function takenNames(tx: Store, but = ''): Promise<string[]> {
  await tx.$executeRaw`SELECT pg_advisory_xact_lock(hashtext('steward runner names'))`;
  const others = await tx.runner.findMany({
    where: { ...PRESENT, id: { not: but } },
    select: { id: true, name: true },
  });
  return others.flatMap(({ id, name }) => [id, name]);
}

export const describeRevoked = ({ name }: RunnerRef): string =>
  `${name} is revoked. Pair it again with \`steward runner add --again ${name}\`, or remove it.`;

/** Whether it is the one inside `steward up`. Once that has been paired, after a restore elsewhere, it is like any other. */
export const isLocal = ({ secret }: Control, { tokenHash }: RunnerRow): boolean =>
  tokenHash === hashSecret(localTokenOf(secret));

export function requireApart(control: Control, runner: RunnerRow, consequence: string): void {
  if (!isLocal(control, runner) || !control.links.has(runner.id)) return;
  throw new Refusal('CONFLICT', `${runner.name} runs inside \`steward up\`, so ${consequence}.`);
}

/** The only one that there is, or else the one inside `steward up`. */
async function defaultRunner(control: Control): Promise<RunnerRow> {
  const all = await control.prisma.runner.findMany({ where: { revokedAt: null }, orderBy: { name: 'asc' } });
  const found = all.length === 1 ? all[0] : all.find((runner) => isLocal(control, runner));
  if (found) return found;
  throw all.length === 0
    ? new Refusal('CONFLICT', 'There is no runner yet. Add one under Runners, or with `steward runner add`.')
    : new Refusal('BAD_REQUEST', `Say which runner has the repository. Choose one of: ${namesOf(all)}.`);
}

export async function reachRunner(control: Control, wanted?: string): Promise<{ runner: RunnerRow; link: Link }> {
  const runner = wanted === undefined ? await defaultRunner(control) : await findRunner(control.prisma, wanted);
  if (runner.revokedAt) throw new Refusal('CONFLICT', describeRevoked(runner));
  const link = control.links.get(runner.id);
  if (link) return { runner, link };
  throw new Refusal(
    'SERVICE_UNAVAILABLE',
    isLocal(control, runner)
      ? 'The runner is not connected to this server. Check that `steward up` is running, then try again.'
      : `${runner.name} is not connected. Start its runner, then try again.`,
  );
}
