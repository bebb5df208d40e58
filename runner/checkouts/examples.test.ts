import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parseConfig } from './config.ts';

const textOf = (name) => readFileSync(new URL(`../../examples/runner.${name}.yaml`, import.meta.url), 'utf8');
const parse = (text) => parseConfig('runner.yaml', Buffer.from(text)).config;

test('the minimal example switches nothing on, and the full one everything', () => {
  const {
    checkouts: [plain],
    ...top
  } = parse(textOf('minimal'));
  expect([top.execution, top.providers, plain.world, ...plain.targets, ...plain.probes, ...plain.rhythms]).toEqual([
    undefined,
    undefined,
    undefined,
  ]);
  expect(parse(textOf('full'))).toMatchObject({
    execution: { user: 'steward-agent' },
    checkouts: [
      { probes: [{ every: 300_000 }, {}], targets: [{ escalateAfter: 300_000 }, {}] },
      { world: { reconcile: 'merge-notes' } },
    ],
  });
});

test('a misspelt field is refused wherever it is, with its line', () => {
  const lines = textOf('full').split('\n');
  const fields = lines.flatMap((line, index) =>
    [...line.replace(/#.*/, '').matchAll(/(?<=^|[ {])[a-zA-Z]+(?=:( |$))/g)].map((found) => [index, found]),
  );
  expect(fields.length).toBeGreaterThan(70);
  for (const [index, { index: column, 0: name }] of fields) {
    const misspelt = lines.with(index, `${lines[index].slice(0, column)}x${lines[index].slice(column)}`);
    expect(() => parse(misspelt.join('\n')), name).toThrow(new RegExp(`line ${index + 1}: .*x${name}`));
  }
});
