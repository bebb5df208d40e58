import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse, stringify } from 'yaml';
import { replaceFile } from '../runner/host/files.ts';

/** Adds to runner.yaml, at its top and in its first checkout. */
export function configure(steward, top, own) {
  const file = join(steward.home, 'runner.yaml');
  const config = parse(readFileSync(file, 'utf8'));
  Object.assign(config.checkouts[0], own);
  replaceFile(file, stringify({ ...config, ...top }));
}
