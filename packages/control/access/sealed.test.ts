import { expect, test } from 'vitest';
import { seal, unseal } from './sealed.ts';

test('a sealed text opens only whole, and only with its secret', () => {
  const sealed = seal('one secret', '123:token');
  expect(sealed).not.toContain('token');
  expect(sealed).not.toBe(seal('one secret', '123:token'));
  expect(unseal('one secret', sealed)).toBe('123:token');
  expect(unseal('another secret', sealed)).toBeNull();
  expect(unseal('one secret', sealed.slice(0, -6))).toBeNull();
  expect(unseal('one secret', '123:token')).toBeNull();
});
