/** Nothing here connects or looks a name up: the guard is given text, and a made-up resolver. */
import { expect, test } from 'vitest';
import { guardedLookup, isOffLimits, OffLimits } from './guard.ts';

const judged = (host) => isOffLimits(new URL(`http://${host}/`).hostname);

test('link-local and metadata addresses are off limits, however they are written', () => {
  const hosts = [
    '169.254.169.254',
    '2852039166',
    '0xa9.0xfe.1.1',
    '[::ffff:169.254.0.1]',
    '[fe80::1]',
    '[fd00:ec2::254]',
  ];
  expect([...hosts, '[64:ff9b::169.254.169.254]', '100.100.100.200', '0'].filter((host) => !judged(host))).toEqual([]);
  expect(['127.0.0.1', '[::1]', '192.168.1.5', '169.255.0.1', 'ntfy.example'].filter(judged)).toEqual([]);
});

test('a name is refused if any of its addresses is', async () => {
  const lookUp = (addresses, all) =>
    new Promise((resolve) => {
      const found = addresses.map((address) => ({ address, family: 4 }));
      guardedLookup(async () => found)('hook.example', { all }, (error, answer) => resolve(error ?? answer));
    });
  expect(await lookUp(['192.0.2.1', '169.254.169.254'], true)).toBeInstanceOf(OffLimits);
  expect(await lookUp(['fe80::1%eth0'], false)).toBeInstanceOf(OffLimits);
  expect(await lookUp(['192.0.2.1'], true)).toEqual([{ address: '192.0.2.1', family: 4 }]);
  expect(await lookUp(['192.0.2.1'], false)).toBe('192.0.2.1');
});
