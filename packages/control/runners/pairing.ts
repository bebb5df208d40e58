/**
 * The owner makes a code, and a host trades it once for a token of its own. Only hashes of either are stored.
 *
 * A host goes on as a runner that was there before if the code was made for that runner, or if the host still has that
 * runner's journal, and with it its tasks. A name proves nothing: two hosts may share one.
 */
import { minutes } from '@steward/core';
import {
  INSTALL_SCRIPT_PATH,
  PAIRING_MINUTES,
  type Paired,
  type PairingInput,
  type PairingState,
  type PairingView,
} from '@steward/protocol';
import type { Caller } from '../access/caller.ts';
import { hashSecret, newSecret } from '../access/secrets.ts';
import type { Control } from '../control.ts';
import { newId } from '../ids.ts';
import { announceConnections } from '../link/runners.ts';
import { freeName } from '../projects/names.ts';
import { Refusal } from '../refusal.ts';
import { iso, type Store, transact } from '../store.ts';
import { findRunner, type RunnerRow, requireApart, requireHostKeeper, takenNames } from './find.ts';
import { reachOf } from './reach.ts';
import { getRunner } from './views.ts';

const CODE_CHARS = 16;
const NO_SUCH_CODE = `That pairing code is wrong, used, or older than ${PAIRING_MINUTES} minutes. Make a new one under Runners › Add, or with \`steward runner add\`.`;

/** It may have been read out or typed. */
const hashCode = (code: string): string => hashSecret(code.toLowerCase().replace(/[\s-]/g, ''));

/** The brackets of an IPv6 address are a pattern to a shell, and to curl. */
const fetching = (url: string): string => (url.includes('[') ? `curl -gfsSL '${url}'` : `curl -fsSL ${url}`);

export async function createPairing(
  control: Control,
  caller: Caller,
  input: { runner?: string; serverUrl: string },
): Promise<PairingView> {
  requireHostKeeper(caller);
  const { prisma, publicUrl, listening, command } = control;
  const runner = input.runner === undefined ? null : await findRunner(prisma, input.runner);
  if (runner) requireApart(control, runner, 'it needs no pairing');
  const [id, expiresAt] = [newId(), new Date(Date.now() + minutes(PAIRING_MINUTES))];
  const code = newId(CODE_CHARS).replace(/.{4}(?=.)/g, '$&-');
  await prisma.pairingCode.create({ data: { id, hash: hashCode(code), expiresAt, runnerId: runner?.id } });
  const reach = reachOf({ publicUrl, serverUrl: input.serverUrl, ...listening, command });
  const line = `${fetching(reach.address + INSTALL_SCRIPT_PATH)} | sh -s -- ${code}`;
  return { id, code, line, expiresAt: iso(expiresAt), reach };
}

/** An expired code is pruned, so one that is unknown has expired. */
export async function getPairing(control: Control, caller: Caller, { id }: { id: string }): Promise<PairingState> {
  requireHostKeeper(caller);
  const code = await control.prisma.pairingCode.findUnique({ where: { id } });
  if (code?.usedAt && code.runnerId) return { state: 'used', runner: await getRunner(control, caller, code.runnerId) };
  return { state: code && code.expiresAt > new Date() ? 'waiting' : 'expired', runner: null };
}

async function runnerWithJournal(control: Control, tx: Store, journalId?: string): Promise<RunnerRow | null> {
  if (journalId === undefined) return null;
  const known = await tx.runner.findFirst({ where: { journalId }, orderBy: { createdAt: 'desc' } });
  if (!known || known.revokedAt || !control.links.has(known.id)) return known;
  throw new Refusal(
    'CONFLICT',
    `This host has the state of ${known.name}, which is connected. If it is ${known.name}, it is paired already. If it is a copy, give it an empty STEWARD_HOME.`,
  );
}

export async function pairRunner(control: Control, input: PairingInput): Promise<Paired> {
  const token = `stw_${newSecret()}`;
  const paired = await transact(control.prisma, async (tx) => {
    // Of two uses at once, the second waits for the row and then finds it used. A refusal further down gives it back.
    const [code] = await tx.pairingCode.updateManyAndReturn({
      where: { hash: hashCode(input.code), usedAt: null, expiresAt: { gt: new Date() } },
      data: { usedAt: new Date() },
    });
    if (!code) throw new Refusal('UNAUTHORIZED', NO_SUCH_CODE);
    const known = code.runnerId
      ? await tx.runner.findUnique({ where: { id: code.runnerId } })
      : await runnerWithJournal(control, tx, input.journalId);
    const id = known?.id ?? newId(12);
    const taken = await takenNames(tx, id);
    const name = known && !taken.includes(known.name) ? known.name : freeName(input.name, taken, 'runner');
    const fresh = { name, laptop: input.laptop, tokenHash: hashSecret(token), revokedAt: null, removedAt: null };
    await tx.runner.upsert({
      where: { id },
      create: { id, ...fresh },
      update: { ...fresh, connections: { increment: 1 } },
    });
    await tx.pairingCode.update({ where: { id: code.id }, data: { runnerId: id } });
    return { runnerId: id, name, token, again: known !== null };
  });
  control.log.info({ runnerId: paired.runnerId, again: paired.again }, 'A runner was paired');
  await control.links.get(paired.runnerId)?.close('This runner has been paired again.');
  await announceConnections(control, [paired.runnerId]);
  return paired;
}
