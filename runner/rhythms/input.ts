/**
 * What is new in a rhythm's input: the files under its `paths` that differ from what its last run was given.
 *
 * Its own work is never new. For one that writes, neither is another rhythm's, unless it comes after that one, or two
 * of them could keep each other running for ever.
 */

import { createHash } from 'node:crypto';
import { changesBesides, type FileChange, type Range, type Task } from '@steward/core';
import type { Checkout } from '../checkouts/config.ts';
import { forbiddenBy } from '../govern/verify/forbidden.ts';
import type { Git } from '../host/git.ts';
import type { Parts } from '../parts.ts';
import { runsIn, tipOf } from '../procedures/run.ts';
import { worldOf } from '../world/world.ts';
import { leadersOf, type RhythmConfig } from './config.ts';

/** Of other runs' work, so much is told apart. Anything before it counts as new, once. */
const RECENT_RUNS = 50;

/** `key` is the fingerprint of what is new, and null when nothing is. */
export type Look = Range & { isWorld: boolean; key: string | null };

async function changesIn(git: Git, from: string | null, to: string): Promise<FileChange[]> {
  const before = from ?? (await git.run(['hash-object', '-t', 'tree', '--stdin'], { input: '' }));
  const words = await git.list(['diff-tree', '-r', '-z', '--no-renames', before, to]);
  return words.flatMap((word, index) => {
    if (index % 2 === 1) return [];
    const [oldMode, newMode, oldObject, newObject] = word.slice(1).split(' ');
    return { path: words[index + 1] ?? '', from: `${oldMode} ${oldObject}`, to: `${newMode} ${newObject}` };
  });
}

/** The bare repository keeps every commit that a task handed in. */
async function workOf({ tasks }: Parts, { projectId, landing, rounds, proof, base }: Task): Promise<FileChange[]> {
  const handedIn = rounds.flatMap(({ candidate }) =>
    candidate && candidate.publication !== 'unchanged'
      ? [[proof?.base ?? base?.commit ?? null, candidate.commit] as const]
      : [],
  );
  const ranges = landing ? [[landing.base, landing.commit] as const] : handedIn;
  const git = tasks.gitOf(projectId);
  return (await Promise.all(ranges.map(([from, to]) => changesIn(git, from, to).catch(() => [])))).flat();
}

async function ownChanges(parts: Parts, checkout: Checkout, config: RhythmConfig, last: Task): Promise<FileChange[]> {
  const writes = parts.config.procedures.some(({ name, access }) => name === config.procedure && access === 'write');
  const leaders = leadersOf(checkout.rhythms, config.name);
  const isOwn = ({ origin, procedure }: Task): boolean =>
    origin?.kind === 'rhythm' &&
    procedure?.access === 'write' &&
    (origin.name === config.name || (writes && !leaders.includes(origin.name)));
  const recent = runsIn(parts, checkout.project).filter(
    (task) => isOwn(task) && (task.number >= last.number || !task.closed || task.closed.at >= last.admittedAt),
  );
  const changes: FileChange[][] = [];
  for (const task of recent.slice(-RECENT_RUNS)) changes.push(await workOf(parts, task));
  return changes.flat();
}

/** `runs` are its own. One that was cancelled has used its input up, and leaves its range to the next. */
export async function lookAtInput(parts: Parts, checkout: Checkout, config: RhythmConfig, runs: Task[]): Promise<Look> {
  const source = (config.input === 'world' && worldOf(parts)?.checkout) || checkout;
  const isWorld = source.project !== checkout.project;
  const { git } = parts.checkouts.open(source.project).repository;
  const commit = await tipOf(parts, source);
  // A history that was rewritten may have lost it.
  const givenTo = async (run: Task | undefined): Promise<string | null> => {
    const given = (isWorld ? run?.procedure?.world : run?.procedure)?.commit;
    return given === commit ? commit : given ? git.commitOf(given) : null;
  };
  const last = runs.at(-1);
  const seen = await givenTo(last);
  const since = await givenTo(runs.findLast(({ closed }) => closed && closed.as !== 'cancelled'));
  if (seen === commit) return { commit, since, isWorld, key: null };

  const counts = config.paths.length > 0 ? forbiddenBy(config.paths) : () => true;
  const changes = (await changesIn(git, seen, commit)).filter(({ path }) => counts(path));
  const own = last && !isWorld && changes.length > 0 ? await ownChanges(parts, checkout, config, last) : [];
  const news = changesBesides(changes, own);
  const key = news.length > 0 ? createHash('sha256').update(JSON.stringify(news)).digest('hex') : null;
  return { commit, since, isWorld, key };
}
