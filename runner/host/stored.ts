import { decodeJson } from '@steward/protocol';
import type { z } from 'zod';
import { readIfPresent } from './files.ts';
import { RunnerProblem } from './problem.ts';

/** Reads one of the runner's own JSON files. One that it cannot read is never taken for an empty one. */
export function readStored<S extends z.ZodType>(path: string, schema: S): z.output<S> | null {
  const content = readIfPresent(path);
  try {
    return content && decodeJson(schema, content.toString());
  } catch {
    throw new RunnerProblem(`${path} is damaged, or from a newer Steward. Restore it from a backup, or upgrade.`);
  }
}
