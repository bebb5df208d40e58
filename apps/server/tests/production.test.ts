/** Limits on guessing, metrics and retention, with two servers on one database. */
import { limitAttempts, prune, readRetention } from '@steward/control';
import { hours, minutes } from '@steward/core';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { ROWS_PER_BATCH } from '../../../packages/control/prune.ts';
import { openMetrics } from '../metrics.ts';
import { escalate, incidentOf, resolve } from './runner.fixture.ts';
import { refusalOf, shareSteward, startSteward } from './steward.fixture.ts';

const metricsToken = 'a-token-that-is-made-up-for-the-tests';
const steward = shareSteward();
let proxied;
beforeAll(async () => {
  proxied = await startSteward(steward.databaseUrl, { trustedProxies: 'loopback', metricsToken });
});
afterAll(() => proxied.stop());

const times = (count, act) => Promise.all(Array.from({ length: count }, (_, index) => act(index)));
const from = (address) => ({ 'x-forwarded-for': address });
const days = (count) => hours(24 * count);

const WAYS_IN = {
  password: async (server, headers) => {
    const body = JSON.stringify({ email: 'no address', password: 'wrong' });
    return (await server.request('/api/auth/sign-in/email', { method: 'POST', body, headers })).status === 429;
  },
  link: async (server, headers) =>
    (await server.request('/api/auth/link?token=wrong', { headers })).headers.get('location') ===
    '/sign-in?error=limit',
  invitation: async (server, headers) =>
    /^429 Too many/.test(await refusalOf(server.as(headers).invitations.preview({ token: 'x'.repeat(43) }))),
  pairing: async (server, headers) =>
    /^429 Too many/.test(
      await refusalOf(server.as(headers).runners.pair({ code: 'AAAA-BBBB-CCCC-DDDD', name: 'build-3' })),
    ),
};

test.each([
  ['password', 20],
  ['link', 20],
  ['invitation', 20],
  ['pairing', 10],
])(
  'a wrong %s gets %i tries between two servers, and only a trusted proxy can name another sender',
  async (way, limit) => {
    const isRefused = WAYS_IN[way];
    const refusals = await times(limit + 3, (n) => isRefused(n % 2 ? steward : proxied, {}));
    expect(refusals.filter(Boolean)).toHaveLength(3);
    expect(await isRefused(steward, from('203.0.113.7'))).toBe(true);
    expect(await isRefused(proxied, from('203.0.113.7'))).toBe(false);
  },
);

test('what succeeds is not counted, and the count starts again after a minute', async () => {
  const now = Date.now();
  const attempt = (result, at = now) =>
    limitAttempts(steward.control, { door: 'pairing', address: '203.0.113.8', now: at }, async () => result);
  await times(9, () => attempt(null));
  for (let count = 0; count < 3; count++) expect(await attempt('in')).toBe('in');
  await attempt(null);
  await expect(attempt('in', now + minutes(1) - 1)).rejects.toThrow('Too many pairing codes');
  expect(await attempt('in', now + minutes(1))).toBe('in');
});

test('metrics need their own token, name nothing, and outlast the database', async () => {
  const scrape = (server, token) => server.request('/metrics', { headers: { authorization: `Bearer ${token}` } });
  expect((await scrape(steward, metricsToken)).status).toBe(404);
  for (const token of ['', steward.hostToken]) expect((await scrape(proxied, token)).status).toBe(401);
  await expect(openMetrics(steward.control, 'short')).rejects.toThrow('32 characters or more');

  const task = await steward.startCard(steward.project);
  const stuck = await steward.runner.incident('escalated', escalate(incidentOf(task), 'api_error', 'limit_reached'));
  await proxied.owner.tasks.get({ id: task.id });
  const text = await (await scrape(proxied, metricsToken)).text();
  expect(text.split('\n')).toEqual(
    expect.arrayContaining([
      'steward_database_up 1',
      'steward_cards{status="running"} 1',
      'steward_incidents{status="escalated"} 1',
      'steward_http_request_duration_seconds_count{area="api",code="200"} 1',
    ]),
  );
  for (const name of [task.id, task.title, steward.project.name, 'build-2']) expect(text).not.toContain(name);

  vi.spyOn(proxied.prisma.runner, 'findMany').mockRejectedValueOnce(new Error('The database is away'));
  expect(await (await scrape(proxied, metricsToken)).text()).toMatch(/steward_database_up 0\n\n# HELP process_/);
  await steward.runner.incident('resolved', resolve(stuck));
});

test('history goes once it is past its retention, in batches, and what is open stays', async () => {
  const { prisma, control, project, runner } = steward;
  const projectId = project.id;
  const [over, live] = [await steward.startCard(project), await steward.startCard(project)].map((task) =>
    escalate(incidentOf(task), 'api_error', 'limit_reached'),
  );
  await runner.incident('escalated', over);
  await runner.incident('resolved', resolve(over));
  await runner.incident('escalated', live);
  const now = Date.now();
  const at = new Date(now);
  const digest = (key, to) => ({
    ...{ id: key, key, projectId, kind: 'daily', zone: 'UTC', localDate: key, content: {}, from: at, to: new Date(to) },
  });
  const tokens = { input: 1, output: 1, cacheRead: 0, cacheWrite5m: 0, cacheWrite1h: 0 };
  await prisma.digest.createMany({ data: [digest('older', now - days(1)), digest('newest', now)] });
  await prisma.lapse.createMany({ data: { runnerId: 'local', cause: 'asleep', from: at, to: at } });
  await prisma.usage.createMany({ data: { projectId, minute: at, subjectId: 'run', round: 1, model: 'm', ...tokens } });
  await prisma.activity.createMany({
    data: Array(2 * ROWS_PER_BATCH).fill({ projectId, type: 'project', event: 'added', text: '', at, recordedAt: at }),
  });
  const left = async (after, text, signal) => {
    await Promise.all(
      [control, proxied.control].map((each) =>
        prune(each, now + days(after), { retention: readRetention(text), signal }),
      ),
    );
    const tables = ['card', 'incident', 'concern', 'digest', 'usage', 'activity'];
    const counts = await Promise.all(tables.map((table) => prisma[table].count({ where: { projectId } })));
    return { ...Object.fromEntries(tables.map((table, n) => [table, counts[n]])), lapse: await prisma.lapse.count() };
  };

  const all = await left(89);
  expect(all).toMatchObject({ card: 2, incident: 2, concern: 2, digest: 2, usage: 1, lapse: 1 });
  expect(await left(9000, '', AbortSignal.abort())).toEqual(all);
  expect(await left(30, 'incidents=8')).toEqual(all);
  expect(await left(91)).toEqual({ ...all, concern: 1 });
  expect(await left(366, 'activity=forever')).toEqual({ ...all, concern: 1, incident: 1, digest: 1 });
  expect(await left(732)).toEqual({ card: 2, incident: 1, concern: 1, digest: 1, usage: 0, activity: 0, lapse: 0 });
});

test.each([
  ['cards=30', 'Write NAME=DAYS, with one of: activity'],
  ['90', 'Write NAME=DAYS'],
  ['usage=0', 'usage must be from 8 to 9999 days, or forever'],
  ['activity=30,usage=1y', 'usage must be from 8'],
])('a retention of %s is refused', (text, problem) => {
  expect(() => readRetention(text)).toThrow(problem);
});
