import { expect, test } from 'vitest';
import { readProxies, senderOf } from './proxies.ts';

test.each([
  ['', '127.0.0.1', '203.0.113.7', '127.0.0.1'],
  ['loopback', '::ffff:127.0.0.1', '203.0.113.7:4711', '203.0.113.7'],
  ['loopback', '198.51.100.1', '203.0.113.7', '198.51.100.1'],
  ['loopback', '127.0.0.1', '192.0.2.66, 203.0.113.7', '203.0.113.7'],
  ['loopback, 198.51.100.0/24', '::1', '192.0.2.66, 203.0.113.7, 198.51.100.9', '203.0.113.7'],
  ['private', '172.18.0.1', 'unknown', '172.18.0.1'],
  ['private', '172.18.0.1', undefined, '172.18.0.1'],
  ['private', '172.18.0.1', '[2001:DB8::1]:4711', '2001:db8:0:0::/64'],
  ['', '2001:db8:0:0:5:6:7:8', undefined, '2001:db8:0:0::/64'],
  ['', undefined, '203.0.113.7', ''],
])('trusting "%s", a request from %s for %s is by %s', (trusted, remoteAddress, forwarded, sender) => {
  const request = { socket: { remoteAddress }, headers: { 'x-forwarded-for': forwarded } };
  expect(senderOf(request, readProxies(trusted))).toBe(sender);
});

test.each(['true', '10.0.0.0/33', 'constructor', 'proxy.example.com'])('%s is not a proxy', (entry) => {
  expect(() => readProxies(entry)).toThrow(`STEWARD_TRUSTED_PROXIES names ${entry}.`);
});
