import { readFileSync } from 'node:fs';

/** Trimmed captures of Claude Code 2.1.358. Those without `pane` are drawn around banners that its users reported. */
export const SAMPLES = readFileSync(new URL('samples.jsonl', import.meta.url), 'utf8')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line));

export function sample(name) {
  const found = SAMPLES.find((capture) => capture.name === name);
  if (!found) throw new Error(`No sample is named ${name}`);
  return structuredClone(found);
}

export const screenOf = (name) => ({ ...sample(name), status: undefined, records: undefined, hooks: undefined });

export const redrawn = (capture, from, to) => ({ ...capture, screen: capture.screen.replace(from, to) });

export const later = (capture, ms) => ({ ...capture, now: new Date(Date.parse(capture.now) + ms).toISOString() });

export const withHooks = (capture, ...payloads) => ({
  ...capture,
  hooks: [...(capture.hooks ?? []), ...payloads.map((payload, index) => ({ at: later(capture, index).now, payload }))],
});
