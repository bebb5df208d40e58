import { hostname } from 'node:os';
import { expect, test } from 'vitest';
import { addressOf, isAllowedHost, isSameOrigin } from './guard.ts';

test.each([
  ['[::1]:4000', '127.0.0.1', true],
  ['LOCALHOST', '127.0.0.1', true],
  ['192.0.2.7:4000', '192.0.2.7', true],
  ['192.0.2.7:4000', '127.0.0.1', false],
  [`${hostname()}.local:4000`, '0.0.0.0', true],
  [`${hostname()}.local:4000`, '127.0.0.1', false],
  ['localhost.example.com', '0.0.0.0', false],
  ['example.com@localhost', '127.0.0.1', false],
  ['', '127.0.0.1', false],
])('Host %s on a server bound to %s: %s', (header, boundTo, allowed) => {
  expect(isAllowedHost(header, boundTo, [''])).toBe(allowed);
});

test('an origin matches through a proxy that speaks HTTPS', () => {
  expect(isSameOrigin({ origin: 'https://steward.example.com', host: 'steward.example.com:443' })).toBe(true);
  expect(isSameOrigin({ host: 'steward.example.com', 'sec-fetch-site': 'cross-site' })).toBe(false);
});

test('the printed address is one that a browser can open', () => {
  expect([addressOf('0.0.0.0', 1), addressOf('::1', 1)]).toEqual(['http://127.0.0.1:1', 'http://[::1]:1']);
});
