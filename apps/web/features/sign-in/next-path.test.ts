import { expect, test } from 'vitest';
import { nextPath } from './next-path.ts';

const origin = 'http://127.0.0.1:4000';

test('a path on this site is kept whole', () => {
  expect(nextPath('/p/shop?card=a1', origin)).toBe('/p/shop?card=a1');
});

test.each([
  null,
  '',
  'https://other.test/a',
  '//other.test/a',
  '/\\other.test/a',
  '/\t/other.test/a',
  '/.//other.test',
  '//',
  'javascript:void(0)',
])('%j goes home', (next) => {
  expect(nextPath(next, origin)).toBe('/');
});
