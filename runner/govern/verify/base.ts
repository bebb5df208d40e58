/** What the gates say of the base, which tells the candidate's faults from those that were there before. */
import { join } from 'node:path';
import { GATE_STATUSES, type GateResult, type Verification } from '@steward/core';
import { z } from 'zod';
import { replaceFile } from '../../host/files.ts';
import { readStored } from '../../host/stored.ts';
import { CleanCheckout } from './clean-checkout.ts';
import { sha256Of } from './digest.ts';
import { runGates } from './gates.ts';
import { type GateJob, setupOf } from './job.ts';
import { orNull } from './paths.ts';

const remembered = z.object({
  version: z.literal(1),
  about: z.string(),
  gates: z.array(z.tuple([z.string(), z.enum(GATE_STATUSES)])),
});

type Statuses = Map<string, GateResult['status']>;

/** `afresh` is for asking what this host can run today, which an earlier answer does not say. */
async function statusesOnBase(job: GateJob, results: GateResult[], afresh = false): Promise<Statuses> {
  const file = join(job.folder, 'base-gates.json');
  const about = sha256Of(JSON.stringify([job.base, job.pinned.hash, setupOf(job)]));
  const stored = afresh ? null : orNull(() => readStored(file, remembered));
  const known: Statuses = new Map(stored?.about === about ? stored.gates : []);
  const unknown = job.pinned.contract.gates.filter(
    ({ name }) => !known.has(name) && results.some((result) => result.name === name),
  );
  if (unknown.length === 0) return known;

  const onBase = { ...job, onStep: (line: string) => job.onStep?.(`On the base · ${line}`) };
  const found = await CleanCheckout.use(onBase, 'base', job.base, async (checkout) =>
    (await checkout.setUp()) ? [] : runGates(onBase, checkout, unknown),
  );
  for (const { name, status } of found) if (status !== 'could_not_run') known.set(name, status);
  replaceFile(file, JSON.stringify({ version: 1, about, gates: [...known] }));
  return known;
}

const withBase = (gate: GateResult, statuses: Statuses): GateResult =>
  statuses.has(gate.name) ? { ...gate, redOnBase: statuses.get(gate.name) === 'failed' } : gate;

/** A gate that runs on the base and not on the candidate was broken by the candidate, so it is the maker's to fix. */
export async function blameCandidate(job: GateJob, gates: GateResult[]): Promise<GateResult[]> {
  const stuck = gates.filter(({ status }) => status === 'could_not_run');
  if (stuck.length === 0) return gates;
  const statuses = await statusesOnBase(job, stuck, true);
  return gates.map((gate) => (statuses.has(gate.name) ? { ...withBase(gate, statuses), status: 'failed' } : gate));
}

/** Runs the failed gates on the base, once for each base. */
export async function markRedOnBase(job: GateJob, verification: Verification): Promise<Verification> {
  const isOpen = ({ status, redOnBase }: GateResult): boolean => status === 'failed' && redOnBase === null;
  const statuses = await statusesOnBase(job, verification.gates.filter(isOpen));
  return { ...verification, gates: verification.gates.map((gate) => (isOpen(gate) ? withBase(gate, statuses) : gate)) };
}
