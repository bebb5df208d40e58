import { expect, test } from 'vitest';
import { isOutdated, isSameRemote, runnerStateOf } from './runners.ts';

test.each([
  ['git@github.com:acme/shop.git', 'https://GitHub.com/Acme/Shop', true],
  ['ssh://git@ssh.github.com:443/acme/shop.git', 'https://token@www.github.com/acme/shop/', true],
  ['ssh://git@Git.Example.com:2222/team/shop.git', 'https://git.example.com/team/shop', true],
  ['git.example.com:/srv/shop.git', 'ssh://git.example.com/srv/shop', true],
  ['git@[::1]:shop', 'ssh://[::1]:22/shop.git', true],
  ['/srv/git/shop.git', 'file:///srv/git/shop.git/', true],
  ['/code/shop/.git', '/code/shop', true],
  ['git@git.example.com:team/Shop', 'git@git.example.com:team/shop', false],
  ['git@github.com:acme/shop', 'git@github.com:fork/shop', false],
  ['git@github.com:acme/shop', 'git@gitlab.com:acme/shop', false],
  ['/github.com/acme/shop', 'https://github.com/acme/shop', false],
  ['https://github.com@evil.example/acme/shop', 'https://github.com/acme/shop', false],
  ['../shop.git', '../shop.git', false],
  [null, null, false],
])('%s and %s are one remote: %s', (one, other, same) => {
  expect([isSameRemote(one, other), isSameRemote(other, one)]).toEqual([same, same]);
});

test.each([
  [{ revoked: true, connected: true }, 'revoked'],
  [{ draining: true }, 'silent'],
  [{ laptop: true }, 'asleep'],
  [{ connected: true, draining: true, outdated: true }, 'drained'],
  [{ connected: true, outdated: true }, 'outdated'],
  [{ connected: true, laptop: true }, 'connected'],
])('a runner that is %o is %s', (facts, state) => {
  expect(runnerStateOf(facts)).toBe(state);
});

test('archives say whether a runner is outdated, and without them versions do', () => {
  const served = { version: '1.0.0', archive: 'aa' };
  expect(isOutdated({ version: '1.0.0', archive: 'bb' }, served)).toBe(true);
  expect(isOutdated({ version: '1.0.0', archive: null }, served)).toBe(false);
  expect(isOutdated({ version: '0.9.0', archive: null }, served)).toBe(true);
});
