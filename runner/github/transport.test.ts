import { makeSandbox, startFakeGitHub } from '@steward/testkit';
import { expect, onTestFinished, test } from 'vitest';
import { lightFetch } from './transport.ts';

test('a redirect keeps the token at its own origin, drops it for another, and is not followed for ever', async () => {
  const sandbox = makeSandbox({ modelUrl: 'http://127.0.0.1:1' });
  const [own, other] = [await startFakeGitHub(sandbox), await startFakeGitHub(sandbox)];
  onTestFinished(async () => {
    await Promise.all([own.close(), other.close()]);
    sandbox.remove();
  });
  const init = { method: 'GET', headers: { authorization: 'token made-up' }, redirect: 'follow' };
  own.fail(/first/, { status: 301, headers: { location: '/second' } });
  own.fail(/second/, { status: 302, headers: { location: `${other.url}/log` } });
  await lightFetch(`${own.url}/first`, init);
  const sent = [...own.requests, ...other.requests].map(({ authorization }) => authorization);
  expect(sent).toEqual(['token made-up', 'token made-up', undefined]);

  own.fail(/loop/, { status: 302, headers: { location: '/loop' } }, Infinity);
  expect(await lightFetch(`${own.url}/loop`, init)).toMatchObject({ status: 302 });
});
