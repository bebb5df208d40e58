/** The command's own small JSON files, which only their owner can read. */
import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import type { z } from 'zod';
import { codeOf, Problem } from './problem.ts';

/** After a crash at any moment the file is whole, as it was or as it is now. */
export function keepFile(path: string, content: string, mode = 0o600): void {
  const draft = `${path}.new`;
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  rmSync(draft, { force: true });
  writeFileSync(draft, content, { mode, flush: true });
  renameSync(draft, path);
}

/** Null when there is none. `remedy` is the next step for one that cannot be read. */
export function readKept<S extends z.ZodType>(path: string, schema: S, remedy: string): z.output<S> | null {
  try {
    return schema.parse(JSON.parse(readFileSync(path, 'utf8')));
  } catch (error) {
    if (codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR') return null;
    throw new Problem(`Cannot read ${path} (${codeOf(error) ?? 'it is damaged'}). ${remedy}`);
  }
}
