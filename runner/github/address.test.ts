import { expect, test } from 'vitest';
import { apiOf, issueNumberIn, parseRemote } from './address.ts';

test.each([
  ['https://github.com/acme/shop.git', 'https://api.github.com'],
  ['https://me:secret@GitHub.com/acme/shop/', 'https://api.github.com'],
  ['git@github.com:acme/shop.git', 'https://api.github.com'],
  ['github.com:/acme/shop', 'https://api.github.com'],
  ['ssh://git@ssh.github.com:443/acme/shop.git', 'https://api.github.com'],
  ['ssh://git@git.example.com:2222/acme/shop', 'https://git.example.com/api/v3'],
  ['https://git.example.com:8443/acme/shop.git', 'https://git.example.com:8443/api/v3'],
  ['http://git.example.com/acme/shop.git', 'https://git.example.com/api/v3'],
  ['https://github.com@example.com/acme/shop', 'https://example.com/api/v3'],
  ['https://acme.ghe.com/acme/shop.git', 'https://api.acme.ghe.com'],
])('%s is acme/shop at %s', (remote, api) => {
  const { host, name } = parseRemote(remote);
  expect([name, apiOf(host)]).toEqual(['acme/shop', api]);
});

test.each([
  '/srv/acme/shop.git',
  'acme/shop',
  'file:///acme/shop',
  'https://example.com/a/b/c',
  'git@github.com:acme/..',
])('%s is on no forge', (remote) => expect(parseRemote(remote)).toBeNull());

const SHOP = [{ host: 'github.com', name: 'acme/shop' }];

test.each(['12', ' #12 ', 'https://github.com/Acme/Shop/issues/12#issuecomment-1', 'github.com/acme/shop/issues/12/'])(
  '%s is issue 12',
  (reference) => expect(issueNumberIn(reference, SHOP)).toBe(12),
);

test.each([
  ['0', 'not an issue'],
  ['1.5', 'not an issue'],
  ['12/../13', 'not an issue'],
  ['9'.repeat(30), 'not an issue'],
  ['https://github.com/acme/shop2/issues/12', 'another repository'],
  ['https://example.com/acme/shop/issues/12', 'another repository'],
])('%s is refused as %s', (reference, why) => expect(() => issueNumberIn(reference, SHOP)).toThrow(why));
