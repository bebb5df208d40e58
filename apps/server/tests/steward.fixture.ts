/** The real server on a real database, with people who use it through the API. */
import { createORPCClient } from '@orpc/client';
import { OpenAPILink } from '@orpc/openapi-client/fetch';
import { makeOwnerLink, openControl, prepareHost } from '@steward/control';
import { openDatabase } from '@steward/db';
import { API_PREFIX, contract } from '@steward/protocol';
import { pino } from 'pino';
import { afterAll, beforeAll, beforeEach } from 'vitest';
import { hashSecret } from '../../../packages/control/access/secrets.ts';
import { startServer } from '../index.ts';
import { startBackend } from './backend.fixture.ts';
import { checkoutOf, revise, roundOf, ScriptedRunner, until } from './runner.fixture.ts';

export const PASSWORD = 'correct horse battery';
export const SECRET = 'a secret that is made up for the tests';

export const cookieFrom = (response) => response.headers.getSetCookie()[0]?.split(';')[0];

/** "404 There is no card…" for a call that fails. */
export const refusalOf = (call) =>
  call.then(
    () => 'no refusal',
    ({ status, message }) => `${status} ${message}`,
  );

export async function startSteward(databaseUrl, { redisUrl, beatMs, secret = SECRET, ...options } = {}) {
  const logged = [];
  const log = pino({ level: 'debug' }, { write: (line) => logged.push(line) });
  const database = await openDatabase(databaseUrl);
  const control = await openControl({ database, redisUrl, beatMs, secret, log });
  const { hostToken, runnerToken } = await prepareHost(control, 'build-2');
  const server = await startServer({ control, host: '127.0.0.1', port: 0, log, allowedHosts: [], ...options });
  const { url } = server;
  // Never the real Telegram or vendor: a test that needs one puts its fake here.
  control.telegramApi = url;
  control.billingApis = { anthropic: url, openai: url };
  const as = (headers) => createORPCClient(new OpenAPILink(contract, { url: url + API_PREFIX, headers }));
  const withToken = (token) => as({ authorization: `Bearer ${token}` });
  const owner = withToken(hostToken);
  const runner = new ScriptedRunner(url, runnerToken);
  const request = (path, init) => fetch(new URL(path, url), { redirect: 'manual', ...init });
  let count = 0;

  const signIn = (email, password = PASSWORD) =>
    request('/api/auth/sign-in/email', { method: 'POST', body: JSON.stringify({ email, password }) });

  return {
    ...{ url, databaseUrl, control, log, logged, server, hostToken, runnerToken, runner, owner },
    ...{ as, withToken, request, signIn },
    prisma: database.prisma,
    ownerCookie: async () => cookieFrom(await request((await makeOwnerLink(control, url)).url)),
    addProject: () => owner.projects.add({ path: `/code/app${++count}` }),

    /** Another host, with a checkout of each project. */
    async addRunner(name, ...projects) {
      const id = `runner-${++count}`;
      const create = projects.map(({ id: projectId }) => ({ projectId, record: checkoutOf(projectId, '/code/app') }));
      await database.prisma.runner.create({ data: { id, name, tokenHash: hashSecret(id), checkouts: { create } } });
      const added = new ScriptedRunner(url, id);
      await added.connect();
      return added;
    },

    async invite(project, role) {
      const invitation = await owner.invitations.create({ project: project.id, role });
      return { ...invitation, token: new URL(invitation.url).hash.slice(1) };
    },

    /** A new person with that role, signed in to a browser. */
    async addMember(project, role) {
      const account = { name: `${role} ${++count}`, email: `${role}${count}@example.com`, password: PASSWORD };
      await as({}).invitations.accept({ token: (await this.invite(project, role)).token, account });
      await database.prisma.rateLimit.deleteMany();
      const cookie = cookieFrom(await signIn(account.email));
      const api = as({ cookie });
      return { ...(await api.me.get()), cookie, api };
    },

    async queueCard(project, title = 'Fix login') {
      const { id } = await owner.tasks.create({ project: project.id, title, brief: 'The form hangs.' });
      await until(async () => (await owner.tasks.get({ id })).pending === null);
      return runner.tasks.get(id);
    },

    async startCard(project, title) {
      const task = await this.queueCard(project, title);
      return runner.task(revise(task, 'round_started', { next: null, rounds: [roundOf()] }));
    },

    async activityOf(project, filters = {}) {
      const { entries } = await owner.activity.list({ project: project.id, ...filters });
      return entries.map(({ event, text }) => `${event}: ${text}`).reverse();
    },

    async notificationsOf(project, api = owner) {
      const { entries } = await api.notifications.list({ limit: 200 });
      const mine = entries.filter((entry) => entry.project.id === project.id);
      return mine.map(({ text, settled }) => (settled ? `(settled) ${text}` : text)).reverse();
    },

    async disconnectRunner() {
      runner.socket.close();
      await until(() => control.links.size === 0);
    },

    async stop() {
      await server.stop();
      await control.close();
      await database.close();
    },
  };
}

/** One Steward for a file. Each test begins with an obedient runner connected, and a project of its own. */
export function shareSteward(options) {
  const steward = {};
  let database;
  let obey;
  beforeAll(async () => {
    database = await startBackend();
    Object.assign(steward, await startSteward(database.url, { redisUrl: database.redisUrl, ...options }));
    obey = steward.runner.obey;
  });
  beforeEach(async () => {
    steward.runner.obey = obey;
    if (steward.control.links.size === 0) await steward.runner.connect();
    steward.project = await steward.addProject();
  });
  afterAll(async () => {
    await steward.stop();
    await database.stop();
  });
  return steward;
}

/** Collects a live stream's events until it ends. */
export async function listen(api) {
  const stopper = new AbortController();
  const stream = { events: [], ended: false, stop: () => stopper.abort() };
  const events = await api.live(undefined, { signal: stopper.signal });
  (async () => {
    for await (const event of events) stream.events.push(event);
  })()
    .catch(() => {})
    .finally(() => Object.assign(stream, { ended: true }));
  await until(() => stream.events.length > 0);
  return stream;
}
