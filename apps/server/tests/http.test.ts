import { once } from 'node:events';
import { request } from 'node:http';
import { json } from 'node:stream/consumers';
import { expect, test, vi } from 'vitest';
import { startServer } from '../index.ts';
import { until } from './runner.fixture.ts';
import { listen, refusalOf, shareSteward, startSteward } from './steward.fixture.ts';

const steward = shareSteward({ allowedHosts: ['steward.example.com'] });

/** `fetch` will not send a Host of our choosing, or a body in chunks. */
async function send(method, path, { headers, body, chunked } = {}) {
  const usual = { authorization: `Bearer ${steward.hostToken}`, 'content-type': 'application/json' };
  const outgoing = request(steward.url + path, { method, headers: { ...usual, ...headers }, agent: false });
  outgoing.on('error', () => {});
  if (chunked) outgoing.write(body);
  const [response] = await once(outgoing.end(chunked ? undefined : body), 'response');
  const { message } = await json(response);
  return [response.statusCode, message].join(' ').trim();
}

test('only known host names are answered', async () => {
  const as = (host) => send('GET', '/api/v1/me', { headers: { host } });
  expect(await as('localhost:1')).toBe('200');
  expect(await as('steward.example.com')).toBe('200');
  expect(await as('elsewhere.example')).toMatch(/^403 .*STEWARD_ALLOWED_HOSTS/);
});

test('writes and sockets from another origin are refused', async () => {
  const from = (origin, path = '/api/v1/notifications/mark') => send('POST', path, { headers: { origin }, body: '{}' });
  expect(await from(steward.url)).toBe('200');
  for (const origin of ['http://elsewhere.example', 'http://127.0.0.1:1', 'null']) {
    expect(await from(origin)).toMatch(/^403/);
    expect(await from(origin, '/api/auth/sign-out')).toMatch(/^403/);
    expect((await once(steward.runner.open({ origin }), 'error'))[0].message).toContain('403');
  }
});

test('a page sends a stranger to sign in, and remembers where they were going', async () => {
  const locationOf = async (path, headers) => (await steward.request(path, { headers })).headers.get('location');
  expect(await locationOf('/p/app.js?card=a')).toBe('/sign-in?next=%2Fp%2Fapp.js%3Fcard%3Da');
  expect(await locationOf('/p/app', { cookie: await steward.ownerCookie() })).toBeNull();
  for (const open of ['/sign-in', '/invite', '/icon.svg', '/_next/static/a.js'])
    expect(await locationOf(open)).toBeNull();
  expect((await steward.request('/')).headers.get('content-security-policy')).toContain("frame-ancestors 'none'");
});

test.each([
  [{}, 'title is missing'],
  [{ title: ' ' }, 'title is empty'],
  [{ title: 7 }, 'title must be text'],
  [{ title: 'A', brief: 'x'.repeat(50_001) }, 'brief is longer than 50,000 characters'],
  [{ title: 'A', brief: 'a\0b' }, 'brief holds a NUL or a broken character'],
  [{ title: 'A', priority: 1.5 }, 'priority must be a whole number from -100 to 100'],
  [{ title: 'A', draft: 'no', 'col\nour': 1 }, 'draft must be true or false; col our is not a known field'],
])('bad input names its field: %#', async (fields, fault) => {
  expect(await refusalOf(steward.owner.tasks.create({ project: steward.project.id, ...fields }))).toBe(
    `400 ${fault}. Correct it and try again.`,
  );
});

test('a request that is malformed or too large gets one plain line', async () => {
  const post = (options) => send('POST', '/api/v1/tasks', options);
  const huge = JSON.stringify({ brief: 'x'.repeat(1_100_000) });
  expect(await post({ body: '{"title":' })).toMatch(/^400 .*not valid JSON/);
  expect(await post({ body: 'a=b', headers: { 'content-type': 'text/plain' } })).toMatch(/^400 .*must be JSON/);
  expect(await post({ headers: { 'content-length': huge.length } })).toMatch(/^413 .*1 MB/);
  expect(await post({ body: huge, chunked: true })).toMatch(/^413 .*1 MB/);
  expect(await send('POST', '/api/auth/sign-in/email', { body: 'x'.repeat(5000) })).toMatch(/^400/);
  expect(await send('GET', '/api/v1/activity?limit=500')).toMatch(/^400 limit must be at most 200/);
  expect(await send('GET', '/api/v1/activity?before=x')).toMatch(/^400 before is not a cursor/);
  expect(await send('GET', '/api/v1/projects/%E0%A4')).toMatch(/^40[04] /);
  expect(await send('GET', '/api/v1/nothing')).toMatch(/^404 There is no such route/);
});

test('a POST that needs no fields needs no body', async () => {
  expect(await send('POST', '/api/v1/notifications/mark')).toBe('200');
  expect(await send('POST', '/api/v1/sign-in-links')).toBe('200');
});

test('an unexpected fault shows no detail, and logs no input', async () => {
  const fault = new Error('Invalid invocation:\n{ name: "canary" }\nThe disk is full');
  const spy = vi.spyOn(steward.control.auth, 'signOut').mockRejectedValueOnce(fault);
  expect(await send('POST', '/api/auth/sign-out')).toMatch(/^500 Steward failed at this/);
  spy.mockRestore();
  expect(steward.logged.join()).toContain('The disk is full');
  expect(steward.logged.join()).not.toContain('canary');
});

test('OpenAPI describes the routes', async () => {
  const { paths } = await (await steward.request('/api/v1/openapi.json')).json();
  expect(paths['/tasks/{id}/run'].post.summary).toBe('Admit a draft to run');
});

test('health follows the runner', async () => {
  expect((await steward.request('/healthz')).status).toBe(200);
  await steward.disconnectRunner();
  expect((await steward.request('/healthz')).status).toBe(503);
});

test('a busy port is a recognisable error', async () => {
  const { control, log, url } = steward;
  const second = startServer({ control, log, host: '127.0.0.1', port: Number(new URL(url).port) });
  await expect(second).rejects.toMatchObject({ code: 'EADDRINUSE' });
});

test('another Steward has cookies of its own, and stopping it ends its streams and sockets', async () => {
  const other = await startSteward(steward.databaseUrl, { secret: 'another secret that is made up for a test' });
  const nameOf = (cookie) => cookie.split('=')[0];
  expect(nameOf(await other.ownerCookie())).not.toBe(nameOf(await steward.ownerCookie()));

  await other.runner.connect();
  const stream = await listen(other.owner);
  await other.stop();
  await until(() => stream.ended && other.runner.socket.readyState === other.runner.socket.CLOSED);
  expect(other.logged.filter((line) => JSON.parse(line).level >= 40)).toEqual([]);
});
