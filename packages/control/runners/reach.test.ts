import { expect, test } from 'vitest';
import { reachOf } from './reach.ts';

test.each([
  ['127.0.0.1', 'http://127.0.0.1:7839', undefined, 'loopback_bind', false],
  ['::1', 'http://[::1]:7839', undefined, 'loopback_bind', false],
  ['0.0.0.0', 'http://localhost:7839', undefined, 'loopback_address', false],
  ['0.0.0.0', 'http://10.0.0.2:7839', 'http://localhost:7839', 'loopback_address', false],
  ['0.0.0.0', 'http://10.0.0.2:7839', undefined, 'plain_http', true],
  ['127.0.0.1', 'https://steward.example.com', undefined, 'no_public_url', true],
  ['127.0.0.1', 'http://127.0.0.1:7839', 'https://steward.example.com', 'open', true],
  ['0.0.0.0', 'http://127.0.0.1:7839', 'http://100.101.2.3:7839', 'open', true],
])('bound to %s, asked at %s and public at %s, the address is %s', (host, serverUrl, publicUrl, kind, reachable) => {
  const reach = reachOf({ host, port: 7839, serverUrl, publicUrl, command: 'steward up' });
  expect(reach).toMatchObject({ kind, reachable, address: publicUrl ?? serverUrl });
  expect([reach.problem === null, reach.remedies.length === 0]).toEqual([kind === 'open', kind === 'open']);
});

test.each([
  ['127.0.0.1', 'http://127.0.0.1:81', 'steward up --install', 'steward up --install --port 81'],
  ['0.0.0.0', 'http://10.0.0.2:81', 'steward server', 'steward server --host 0.0.0.0 --port 81'],
  ['127.0.0.1', 'https://steward.example.com', 'steward up', 'steward up --port 81'],
])('bound to %s and asked at %s, a remedy starts `%s` where it listens now', (host, serverUrl, command, start) => {
  const { remedies } = reachOf({ host, port: 81, serverUrl, publicUrl: undefined, command });
  expect(remedies.map((remedy) => remedy.command)).toContain(`STEWARD_PUBLIC_URL=https://steward.example.com ${start}`);
});
