import { decodeJson } from '@steward/protocol';
import type { z } from 'zod';
import { readIfPresent, replaceFile } from './files.ts';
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

/** A copy on disk of what the runner was told, which it obeys whether or not the disk has room for it. */
export class CacheFile {
  private unsaved: string | null = null;

  constructor(private readonly path: string) {}

  write(content: object): void {
    this.unsaved = JSON.stringify(content);
    try {
      this.save();
    } catch {
      // The loop saves it as soon as it can, and logs why it cannot.
    }
  }

  save(): void {
    if (this.unsaved !== null) replaceFile(this.path, this.unsaved);
    this.unsaved = null;
  }
}
