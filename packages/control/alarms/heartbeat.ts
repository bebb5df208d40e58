/** A dead Steward can tell nobody. So it calls a URL each minute, and the service behind that tells a person when it stops. */
import { type Instant, minutes, VIGIL_BREAK_MS } from '@steward/core';
import type { Heartbeat } from '@steward/db';
import type { Check, HeartbeatView } from '@steward/protocol';
import type { Caller } from '../access/caller.ts';
import { seal, unseal } from '../access/sealed.ts';
import type { Control } from '../control.ts';
import { isOffLimits, OFF_LIMITS } from '../notify/webhook/guard.ts';
import { ping } from '../notify/webhook/request.ts';
import { Refusal } from '../refusal.ts';
import { announceRunners } from '../runners/vitals.ts';
import { iso, isoOrNull } from '../store.ts';
import { readVigil } from './vigil.ts';

const EVERY_MS = minutes(1);
const ONLY = { id: 1 };
const UNREADABLE = 'Its URL was saved under another STEWARD_SECRET. Set it again.';

const nextMinute = (now: Instant): Date => new Date(now - (now % EVERY_MS) + EVERY_MS);

function requireOwner({ isOwner }: Caller): void {
  if (!isOwner)
    throw new Refusal('FORBIDDEN', 'Only the owner of this Steward can see or set its heartbeat. Ask them.');
}

async function call(control: Control, known: Heartbeat, now: Instant, signal: AbortSignal): Promise<void> {
  const { prisma, secret, log } = control;
  const { sealedUrl, failingSince } = known;
  const url = unseal(secret, sealedUrl);
  const problem = url ? await ping(new URL(url), signal) : UNREADABLE;
  if (signal.aborted) return;
  const at = new Date(now);
  const data = problem
    ? { problem, failingSince: failingSince ?? at }
    : { problem, failingSince: null, answeredAt: at };
  await prisma.heartbeat.updateMany({ where: { sealedUrl }, data });
  if (problem && problem !== known.problem) log.warn({ problem }, 'The heartbeat URL could not be called');
  await announceRunners(prisma);
}

/** Once a minute among all workers. It takes a write to the database, and a server that is ready for runners. */
export async function beatHeart(control: Control, now: Instant, signal: AbortSignal): Promise<void> {
  const { prisma } = control;
  const known = await prisma.heartbeat.findUnique({ where: ONLY });
  const dueAt = nextMinute(now);
  // One that is due much later than that was claimed before the clock was set back.
  if (!known || (known.dueAt.getTime() > now && known.dueAt.getTime() <= dueAt.getTime() + EVERY_MS)) return;
  if (now - ((await readVigil(prisma))?.at ?? 0) > VIGIL_BREAK_MS) return;
  const { count } = await prisma.heartbeat.updateMany({ where: { ...ONLY, dueAt: known.dueAt }, data: { dueAt } });
  if (count > 0) await call(control, known, now, signal);
}

export async function getHeartbeat({ prisma }: Control, caller: Caller): Promise<HeartbeatView> {
  requireOwner(caller);
  const row = await prisma.heartbeat.findUnique({ where: ONLY });
  if (!row) return { heartbeat: null };
  const { host, problem, failingSince, answeredAt } = row;
  const failing = problem && failingSince ? { problem, since: iso(failingSince) } : null;
  return { heartbeat: { host, failing, answeredAt: isoOrNull(answeredAt) } };
}

/** A URL that does not answer is kept, and shown as failing. */
export async function setHeartbeat(control: Control, caller: Caller, input: { url: string }): Promise<HeartbeatView> {
  requireOwner(caller);
  const { href, host, hostname } = new URL(input.url);
  if (isOffLimits(hostname)) throw new Refusal('BAD_REQUEST', `${host} ${OFF_LIMITS}. Give another URL.`);
  const now = Date.now();
  const untried = { answeredAt: null, problem: null, failingSince: null };
  const update = { sealedUrl: seal(control.secret, href), host, dueAt: nextMinute(now), ...untried };
  const saved = await control.prisma.heartbeat.upsert({ where: ONLY, create: { ...ONLY, ...update }, update });
  await call(control, saved, now, new AbortController().signal);
  return getHeartbeat(control, caller);
}

export async function removeHeartbeat({ prisma }: Control, caller: Caller): Promise<HeartbeatView> {
  requireOwner(caller);
  await prisma.heartbeat.deleteMany();
  await announceRunners(prisma);
  return { heartbeat: null };
}

/** For the bedtime check. It is optional, so having none is no line. */
export async function checkHeartbeat(control: Control, caller: Caller): Promise<Check[]> {
  const { heartbeat } = caller.isOwner ? await getHeartbeat(control, caller) : { heartbeat: null };
  if (!heartbeat) return [];
  const { host, failing } = heartbeat;
  return [{ name: 'Heartbeat', ok: !failing, text: failing?.problem ?? `Its last call to ${host} went through.` }];
}
