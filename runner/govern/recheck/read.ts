/** Finds a proof, and reads it. */
import { existsSync } from 'node:fs';
import type { StopProof } from '@steward/core';
import { stopProof } from '@steward/protocol';
import { Git } from '../../host/git.ts';
import { RunnerProblem } from '../../host/problem.ts';
import { TASK_REFS } from '../../tasks/task-ref.ts';
import type { Place } from '../loop/place.ts';

export type ProofSource = { name: string; text: string } | { taskId: string } | 'last_run';

function jsonIn(name: string, text: string): { version?: unknown } | null {
  try {
    return JSON.parse(text);
  } catch {
    throw new RunnerProblem(`${name} is not JSON. Name a stop_proof.json, or what \`govern run --json\` printed.`);
  }
}

function parseProof(name: string, text: string): StopProof {
  const json = jsonIn(name, text);
  if (typeof json?.version === 'number' && json.version > 1) {
    throw new RunnerProblem(`${name} is a version ${json.version} proof, from a newer Steward. Upgrade to check it.`);
  }
  const parsed = stopProof.safeParse(json, { reportInput: true });
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  const complaint = issue?.input === undefined ? 'is missing' : 'is not valid';
  throw new RunnerProblem(
    `${name} is not a stop_proof${issue?.path.length ? `: ${issue.path.join('.')} ${complaint}` : ''}.`,
  );
}

async function proofOfTask({ home, checkout, env }: Place, taskId: string): Promise<StopProof> {
  const folder = checkout && home.repository(checkout.project);
  const git = folder && existsSync(folder) ? new Git(folder, env) : null;
  const [ref, another] = (await git?.list(['for-each-ref', '--format=%(refname)', `${TASK_REFS}${taskId}*`])) ?? [];
  if (!git || !ref) throw new RunnerProblem(`${taskId} is neither a file nor a card of this repository on this host.`);
  if (another) throw new RunnerProblem(`More than one card’s id starts with ${taskId}. Give more of it.`);
  const text = await git.ask(['cat-file', 'blob', `${ref}:stop_proof.json`]);
  if (text === null) throw new RunnerProblem(`The card ${taskId} has no proof yet. It gets one when a round ends.`);
  return parseProof(`The proof of ${taskId}`, text);
}

function proofOfLastRun({ store }: Place): StopProof {
  const { proof } = store.load();
  if (!proof) throw new RunnerProblem('No `steward govern run` has stopped here. Name a stop_proof.json, or a card.');
  return proof;
}

export async function readProof(place: Place, source: ProofSource): Promise<StopProof> {
  if (source === 'last_run') return proofOfLastRun(place);
  return 'taskId' in source ? proofOfTask(place, source.taskId) : parseProof(source.name, source.text);
}
