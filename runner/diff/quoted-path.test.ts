import { expect, test } from 'vitest';
import { readablePath } from './quoted-path.ts';

test('a name is read back from git’s quoting, unless it is not UTF-8', () => {
  const printed = ['plain name', '"caf\\303\\251\\t\\"\\\\"', '"caf\\351"', '"caf\\350"'];
  expect(printed.map(readablePath)).toEqual(['plain name', 'café\t"\\', 'caf\\351', 'caf\\350']);
});
