/** What stops a loop whatever its gates would say: a forbidden path, the contract, or `node_modules`. */
import { dirname, join, normalize } from 'node:path';
import {
  CONTRACT_FILE,
  type Contract,
  GOVERN_LIMITS,
  judgesIn,
  LIMITS,
  type PinnedContract,
  VIOLATION_KINDS,
  type Violation,
} from '@steward/core';
import type { Git } from '../../host/git.ts';
import { type Baseline, readBaseline } from './baseline.ts';
import { type Change, changesBetween } from './changes.ts';
import { folded, forbiddenBy } from './forbidden.ts';
import { committedModules } from './modules/committed.ts';
import { findTampering, NO_TAMPERING, type Tampering } from './modules/tampering.ts';
import { statsOf } from './paths.ts';
import { filesOf, WorktreeFiles } from './worktree-files.ts';

/** Tools and editors leave these anywhere, and many people ignore them only in their own settings. */
const CLUTTER =
  /(^|\/)(node_modules|__pycache__|\.(pytest|mypy|ruff)_cache|\.hypothesis|\.DS_Store)(\/|$)|(\.sw[op]|~)$/;

type Look = { git: Git; base: string; pinned: PinnedContract; folder: string };
type Rules = { isContract(path: string): boolean; isForbidden(path: string): boolean };

function rulesOf({ reviews, forbiddenPaths }: Contract): Rules {
  const files = [CONTRACT_FILE, ...judgesIn({ reviews }).flatMap(({ rubricFile }) => rubricFile ?? [])];
  const names = new Set(files.map((file) => folded(normalize(file))));
  return { isContract: (path) => names.has(folded(path)), isForbidden: forbiddenBy(forbiddenPaths) };
}

/** As many paths as a record names, each as it can be stored. */
export const named = (paths: string[]): string[] =>
  [...new Set(paths)]
    .sort()
    .slice(0, GOVERN_LIMITS.namedPaths)
    .map((path) => path.slice(0, LIMITS.pathChars).replace(/[\p{Cc}\p{Cs}]/gu, '\ufffd'));

export function violationsOf(contract: Contract, touched: string[], tampered: string[]): Violation[] {
  const { isContract, isForbidden } = rulesOf(contract);
  const paths = {
    contract_changed: touched.filter(isContract),
    forbidden_path: touched.filter((path) => isForbidden(path) && !isContract(path)),
    node_modules: tampered,
  };
  return VIOLATION_KINDS.map((kind) => ({ kind, paths: named(paths[kind]) })).filter(({ paths }) => paths.length > 0);
}

/** The guarded files that the maker has written or removed, and has not committed. */
async function uncommittedIn(
  files: WorktreeFiles,
  { base, pinned, worktree }: Look & { worktree: string },
  baseline: Baseline | null,
): Promise<string[]> {
  const { isContract, isForbidden } = rulesOf(pinned.contract);
  const isGuarded = (path: string): boolean => isContract(path) || isForbidden(path);
  // An ignored file in a guarded folder is a by-product. One that a pattern singles out, such as `.env`, is not.
  const isSingledOut = (entry: string): boolean =>
    baseline !== null && isGuarded(entry.replace(/\/$/, '')) && !isGuarded(join(dirname(entry), '\u{e000}'));
  const isTheMakers = (path: string): boolean =>
    (statsOf(join(worktree, path))?.ctimeMs ?? (baseline?.absent.includes(path) ? 0 : Infinity)) > (baseline?.at ?? 0);

  const { tracked, untracked, ignored } = files.listing;
  const gone = baseline?.others.filter((entry) => !statsOf(join(worktree, entry))) ?? [];
  const entries = [...ignored, ...gone].filter((entry) => !CLUTTER.test(entry));
  const ignoredBefore = await files.ignoredAt(base, entries);
  // Git also lists a folder that holds nothing but ignored files, beside those files.
  const isParent = (entry: string): boolean =>
    entry.endsWith('/') && ignored.some((other) => other !== entry && other.startsWith(entry));
  const counted = entries.filter((entry) => (ignoredBefore.has(entry) ? isSingledOut(entry) : !isParent(entry)));
  const others = [...untracked, ...counted].flatMap((entry) =>
    entry.endsWith('/') ? filesOf(worktree, entry) : entry,
  );
  const changed = tracked.some(isGuarded) ? await files.uncommitted(isGuarded) : [];
  return [...changed, ...others.filter((path) => isGuarded(path) && !CLUTTER.test(path))].filter(isTheMakers);
}

export type Inspection = { changes: Change[]; violations: Violation[]; tampering: Tampering };

/** With no candidate, the worktree's HEAD stands for it. With no baseline, `node_modules` is judged only as committed. */
export async function inspect(look: Look, worktree: string | null, candidate: string | null): Promise<Inspection> {
  const { git, base, pinned, folder } = look;
  const baseline = worktree ? readBaseline(folder) : null;
  const seen = worktree
    ? await WorktreeFiles.use(git, worktree, async (files) => ({
        head: files.head,
        uncommitted: await uncommittedIn(files, { ...look, worktree }, baseline),
        tampering: baseline && (await findTampering(worktree, files.listing, baseline.modules)),
      }))
    : null;
  const changes = await changesBetween(git, base, candidate ?? seen?.head ?? base);
  const tampering = seen?.tampering ?? NO_TAMPERING;
  const touched = [...changes.map(({ path }) => path), ...(seen?.uncommitted ?? [])];
  const tampered = [...(await committedModules(git, base, changes)), ...tampering.certain];
  return { changes, tampering, violations: violationsOf(pinned.contract, touched, tampered) };
}

/** Runs nothing. Ask it while the maker is at rest: half of an install looks like tampering. */
export const violationsIn = async (look: Look & { worktree: string }): Promise<Violation[]> =>
  (await inspect(look, look.worktree, null)).violations;
