import { readFileSync } from 'node:fs';

/** Trimmed captures of Codex 0.177.3. Those without `pane` are drawn around text that users of other versions reported. */
export const CAPTURES = Object.fromEntries(
  readFileSync(new URL('samples.jsonl', import.meta.url), 'utf8')
    .match(/.+/g)
    .map((line) => JSON.parse(line))
    .map(({ name, ...capture }) => [name, capture]),
);

/** A sample without its rollout, and with some facts of its pane changed. */
export function shown(name, facts = {}) {
  const { records: _, pane, ...capture } = CAPTURES[name];
  return { ...capture, pane: pane && { ...pane, ...facts } };
}

export const rewritten = (capture, from, to) => ({ ...capture, screen: capture.screen.replace(from, to) });

export const withRecordsOf = (name, capture) => ({ ...capture, records: CAPTURES[name].records });
