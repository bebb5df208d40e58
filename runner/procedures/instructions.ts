/** A procedure's accepted instructions. They come from `runner.yaml` or a file that it names, and never from where agents work. */
import { createHash } from 'node:crypto';
import { readFileSync, statSync } from 'node:fs';
import { filledText } from '@steward/protocol';
import { isWithin, orNull, realPathOf } from '../govern/verify/paths.ts';
import { RunnerProblem } from '../host/problem.ts';
import type { Parts } from '../parts.ts';
import { INSTRUCTION_CHARS, type ProcedureConfig, whyNotProcedure } from './config.ts';

const MOST_BYTES = 4 * INSTRUCTION_CHARS;
const TOO_LONG = `is longer than ${INSTRUCTION_CHARS.toLocaleString('en')} characters`;

export type Accepted = ProcedureConfig & { text: string; hash: string };

/** What agents land reaches a checkout with the next `git pull`, so a checkout is as much theirs as a worktree. */
function read({ config, home }: Parts, file: string): string {
  const theirs = [home.work, ...config.checkouts.map(({ path }) => path)];
  const paths = [file, realPathOf(file)];
  const holder = theirs.find((folder) =>
    [folder, realPathOf(folder)].some((top) => paths.some((path) => isWithin(path, top))),
  );
  if (holder) throw new RunnerProblem(`${file} is in ${holder}, which agents can change. Copy it somewhere else.`);
  const stats = orNull(() => statSync(file));
  if (stats && stats.size > MOST_BYTES) throw new RunnerProblem(`${file} ${TOO_LONG}.`);
  const text = stats?.isFile() ? orNull(() => readFileSync(file, 'utf8')) : null;
  if (text === null) throw new RunnerProblem(`${file} cannot be read. Put it back, or correct runner.yaml.`);
  const [issue] = filledText(INSTRUCTION_CHARS).safeParse(text).error?.issues ?? [];
  if (issue) throw new RunnerProblem(`${file} ${issue.message}.`);
  return text;
}

export function acceptedProcedure(parts: Parts, name: string): Accepted {
  const { procedures } = parts.config;
  const found = procedures.find((one) => one.name === name);
  if (!found) throw new RunnerProblem(`This ${whyNotProcedure(procedures, name)}.`);
  const text = found.file ? read(parts, found.file) : (found.instructions ?? '');
  return { ...found, text, hash: createHash('sha256').update(text).digest('hex') };
}
