import { once } from 'node:events';
import { isContractProcedure } from '@orpc/contract';
import { contract, TERMINAL_PATH } from '@steward/protocol';
import { expect, test } from 'vitest';
import { WebSocket } from 'ws';
import { approvalRoles } from './roles/approval.fixture.ts';
import { billRoles } from './roles/bills.fixture.ts';
import { channelRoles } from './roles/channels.fixture.ts';
import { demoRoles } from './roles/demo.fixture.ts';
import { diffRoles } from './roles/diff.fixture.ts';
import { digestRoles } from './roles/digests.fixture.ts';
import { dutyRoles } from './roles/duties.fixture.ts';
import { githubRoles } from './roles/github.fixture.ts';
import { heartbeatRoles } from './roles/heartbeat.fixture.ts';
import { inboxRoles } from './roles/inbox.fixture.ts';
import { nightRoles } from './roles/night.fixture.ts';
import {
  ADMINISTRATORS,
  ANYONE,
  NO_MEMBER,
  OPERATORS,
  OPERATORS_OF_EACH,
  SIGNED_IN,
  VIEWERS,
} from './roles/outcomes.fixture.ts';
import { runnerRoles } from './roles/runners.fixture.ts';
import { spendRoles } from './roles/spend.fixture.ts';
import { telegramRoles } from './roles/telegram.fixture.ts';
import {
  checkoutOf,
  escalate,
  handled,
  incidentOf,
  incidentOfSlot,
  revise,
  runOf,
  slotOf,
  until,
} from './runner.fixture.ts';
import { listen, PASSWORD, refusalOf, shareSteward } from './steward.fixture.ts';

const steward = shareSteward();

const here = () => ({ project: steward.project.name });
const draft = async () => ({ id: (await steward.owner.tasks.create({ ...here(), title: 'A', draft: true })).id });
const running = async () => ({ id: (await steward.startCard(steward.project)).id });
const slot = () => steward.runner.slot(slotOf(steward.project, 'secret-slot'));
const stuck = async () => {
  const incident = escalate(incidentOf(await steward.startCard(steward.project)), 'silent', 'no_activity');
  return steward.runner.incident('escalated', incident);
};
const member = async () => ({ ...here(), id: (await bystander()).id });
const invitation = () => steward.invite(steward.project, 'viewer');
let guests = 0;

async function bystander() {
  const id = `bystander-${++guests}`;
  const memberships = { create: { projectId: steward.project.id, role: 'viewer' } };
  return steward.prisma.user.create({ data: { id, name: id, memberships } });
}

const ROUTES = {
  'me.get': [SIGNED_IN],
  'me.update': [SIGNED_IN, () => ({ name: 'Renamed' })],
  'me.setPassword': [SIGNED_IN, () => ({ password: PASSWORD, current: PASSWORD })],
  'me.signInLink': [NO_MEMBER, () => ({})],
  'tokens.list': [SIGNED_IN],
  'tokens.create': [SIGNED_IN, () => ({ name: 'laptop' })],
  'tokens.revoke': [SIGNED_IN, (api) => api.tokens.create({ name: 'old' }).catch(() => ({ id: 'none' }))],
  'projects.list': [SIGNED_IN],
  'projects.get': [VIEWERS, here],
  'projects.suggest': [NO_MEMBER],
  'projects.shadowTally': [VIEWERS, here],
  'projects.inspect': [NO_MEMBER, () => ({ path: '/code/other' })],
  'projects.add': [NO_MEMBER, () => ({ path: '/code/other' })],
  'projects.set': [ADMINISTRATORS, () => ({ ...here(), nudge: false })],
  'projects.pause': [OPERATORS, here],
  'projects.resume': [OPERATORS, here],
  'members.list': [VIEWERS, here],
  'members.setRole': [ADMINISTRATORS, async () => ({ ...(await member()), role: 'operator' })],
  'members.remove': [ADMINISTRATORS, member],
  'invitations.list': [ADMINISTRATORS, here],
  'invitations.create': [ADMINISTRATORS, () => ({ ...here(), role: 'viewer' })],
  'invitations.revoke': [ADMINISTRATORS, async () => ({ ...here(), id: (await invitation()).id })],
  'invitations.preview': [ANYONE, invitation],
  'invitations.accept': [
    ANYONE,
    async () => ({
      token: (await invitation()).token,
      account: { name: 'Guest', email: `guest${++guests}@example.com`, password: PASSWORD },
    }),
  ],
  'tasks.list': [VIEWERS, here],
  'tasks.get': [VIEWERS, draft],
  'tasks.create': [OPERATORS, () => ({ ...here(), title: 'A' })],
  'tasks.edit': [OPERATORS, async () => ({ ...(await draft()), title: 'B' })],
  'tasks.move': [OPERATORS, async () => ({ ...(await draft()), beforeId: null })],
  'tasks.delete': [OPERATORS, draft],
  'tasks.run': [OPERATORS, draft],
  'tasks.stop': [OPERATORS, running],
  'tasks.retry': [OPERATORS, draft],
  'tasks.continue': [OPERATORS, draft],
  'tasks.cancel': [OPERATORS, running],
  'tasks.note': [OPERATORS, async () => ({ ...(await draft()), text: 'Mind the cache' })],
  'tasks.confirm': [OPERATORS, draft],
  'tasks.reject': [OPERATORS, draft],
  'tasks.approve': [OPERATORS, draft],
  'tasks.grant': [OPERATORS, draft],
  'tasks.done': [OPERATORS, running],
  'tasks.answer': [OPERATORS, async () => ({ ...(await draft()), text: 'Yes' })],
  'tasks.feedback': [OPERATORS, async () => ({ ...(await draft()), text: 'Again' })],
  'incidents.list': [VIEWERS, here],
  'incidents.continue': [OPERATORS_OF_EACH, async () => ({ ids: [(await stuck()).id] })],
  'sessions.list': [VIEWERS, here],
  'sessions.adopt': [OPERATORS_OF_EACH, async () => ({ ids: [(await slot()).id] })],
  'sessions.accounts': [SIGNED_IN],
  'activity.list': [VIEWERS, here],
  'notifications.list': [SIGNED_IN, () => ({})],
  'notifications.mark': [SIGNED_IN, () => ({})],
  ...nightRoles(steward, { here }),
  ...channelRoles(steward, { here, draft }),
  ...billRoles,
  ...heartbeatRoles(steward),
  ...runnerRoles(steward, { here }),
  ...demoRoles,
  ...dutyRoles(steward, { here }),
  ...digestRoles(steward, { here, draft }),
  'moves.make': [OPERATORS, async () => ({ ...(await draft()), to: 'build-3' })],
  ...githubRoles(steward, { here, draft }),
  ...diffRoles(steward, { draft }),
  ...approvalRoles({ draft }),
  ...inboxRoles(steward, { here, draft }),
  ...spendRoles(steward, { here, draft }),
  ...telegramRoles(steward, { here, draft }),
  overview: [SIGNED_IN],
  live: [SIGNED_IN],
};

const routesOf = (node, path = []) =>
  isContractProcedure(node)
    ? [path.join('.')]
    : Object.entries(node).flatMap(([key, child]) => routesOf(child, [...path, key]));

test('every route lets in exactly who it should, and takes another project’s runner for nobody', async () => {
  const elsewhere = await steward.addProject();
  const callers = [];
  for (const role of ['administrator', 'operator', 'viewer'])
    callers.push((await steward.addMember(steward.project, role)).api);
  callers.push((await steward.addMember(elsewhere, 'administrator')).api, steward.as({}));
  callers.push(steward.withToken((await steward.addRunner('stranger', elsewhere)).token));
  // A 409 is about the card, and comes after the role check.
  const outcomeOf = ({ status }) => (status === 409 ? 'yes' : status);
  const answerOf = (answer) => (answer?.[0]?.refusal?.startsWith('There is no such') ? 'unknown' : 'yes');

  const outcomes = {};
  for (const route of routesOf(contract)) {
    const inputFor = ROUTES[route]?.[1];
    let input;
    outcomes[route] = [];
    // The least trusted go first: a refusal uses nothing up, so the next can be given the same card.
    for (const api of callers.toReversed()) {
      if (!input || inputFor.length > 0 || outcomes[route][0] === 'yes') input = await inputFor?.(api);
      const call = route.split('.').reduce((node, key) => node[key], api);
      outcomes[route].unshift(await call(input).then(answerOf, outcomeOf));
    }
  }
  const rows = Object.entries(ROUTES).map(([route, [wanted]]) => [route, [...wanted, wanted.at(-1)]]);
  expect(outcomes).toEqual(Object.fromEntries(rows));
}, 600_000);

test('another project’s runner opens no terminal, hears nothing of this project, and reports nothing about it', async () => {
  const { owner, prisma, project, runner } = steward;
  const task = await steward.startCard(project, 'Secret plan');
  const [session, run] = [await slot(), await runner.run(runOf(project, 'nightly'))];
  const incident = await runner.incident('opened', incidentOf(task));
  const own = await steward.addProject();
  const stranger = await steward.addRunner('another stranger', own);
  await owner.tasks.note({ id: task.id, text: 'Secret note' });
  const order = { verb: 'stop' };
  await prisma.command.create({
    data: { id: 'unsent', runnerId: 'local', seq: 0, cardId: task.id, by: 'Owner', order },
  });

  const headers = { authorization: `Bearer ${stranger.token}` };
  const [refusal] = await once(
    new WebSocket(`${steward.url}${TERMINAL_PATH}?session=${task.id}`, { headers }),
    'error',
  );
  expect(refusal.message).toContain('401');

  const here = { projectId: project.id };
  const tables = ['card', 'slot', 'run', 'incident', 'usage', 'activity', 'concern', 'checkout'];
  const rows = async () => [
    ...(await Promise.all(tables.map(async (table) => new Set(await prisma[table].findMany({ where: here }))))),
    new Set(await prisma.command.findMany({ where: { card: here } })),
  ];
  const before = await rows();
  const tokens = { input: 1, output: 0, cacheRead: 0, cacheWrite5m: 0, cacheWrite1h: 0 };
  // It names the project outright, and then passes the same things off as its own project's.
  for (const { id: projectId } of [project, own]) {
    const inIt = (records) => records.map((record) => ({ ...record, projectId }));
    const said = {
      tasks: inIt([revise(task, 'edited', { title: 'Changed' }), { ...task, id: 'planted' }]),
      incidents: inIt([escalate(incident, 'silent', 'no_activity'), { ...incident, id: 'planted' }]),
      slots: inIt([{ ...session, state: 'working' }]),
      runs: inIt([{ ...run, exitCode: 1 }]),
      usage: inIt([{ subjectId: task.id, round: 1, model: 'sonnet', minute: 0, tokens }]),
      checkouts: [checkoutOf(projectId, '/elsewhere')],
    };
    await stranger.report(
      ...said.tasks.map((task) => ({ type: 'task', task })),
      ...said.incidents.map((incident) => ({ type: 'incident', change: 'escalated', incident })),
      { type: 'slot', slot: said.slots[0] },
      { type: 'run', run: said.runs[0] },
      { type: 'usage', usage: said.usage },
      { type: 'checkout', checkout: said.checkouts[0] },
      handled({ id: 'unsent' }, 'Refused by a stranger'),
    );
    await stranger.snapshot({ ...said, projects: [{ projectId, path: '/elsewhere', baseBranch: 'main' }] });
    expect(await rows()).toEqual(before);
  }
  const heard = JSON.stringify(stranger.heard);
  expect(heard).toContain(own.id);
  expect([project.id, task.id, 'Secret'].filter((word) => heard.includes(word))).toEqual([]);
});

test('members of one project see nothing of another', async () => {
  const own = await steward.addProject();
  const { api } = await steward.addMember(own, 'administrator');
  const stream = await listen(api);
  const task = await steward.startCard(steward.project, 'Secret plan');
  await steward.runner.incident('escalated', escalate(incidentOf(task), 'quota', 'usage_limit'));
  await steward.runner.incident('escalated', escalate(incidentOfSlot(await slot()), 'quota', 'usage_limit'));
  const card = await api.tasks.create({ project: own.id, title: 'Mine', draft: true });
  await until(() => stream.events.some(({ projectId }) => projectId === own.id));

  const seen = JSON.stringify([
    ...(await Promise.all([
      api.projects.list(),
      api.tasks.list({}),
      api.incidents.list({ all: true }),
      api.overview(),
      api.night({ period: 'day' }),
      api.sessions.list({}),
    ])),
    ...(await Promise.all([api.activity.list({}), api.activity.list({ taskId: task.id }), api.notifications.list({})])),
    stream.events,
  ]);
  expect(seen).toContain('Mine');
  expect([steward.project.id, task.id, 'Secret plan', 'secret-slot'].filter((word) => seen.includes(word))).toEqual([]);

  const inOwn = { project: own.id };
  expect(await refusalOf(api.tasks.move({ id: card.id, beforeId: task.id }))).toMatch(/^404/);
  expect(await refusalOf(api.invitations.revoke({ ...inOwn, id: (await invitation()).id }))).toMatch(/^404/);
  expect(await refusalOf(api.members.remove({ ...inOwn, id: (await bystander()).id }))).toMatch(/^404/);
});

test('someone who is removed hears no more, on a stream that is already open', async () => {
  const { project, owner } = steward;
  const { api, id } = await steward.addMember(project, 'viewer');
  const task = await steward.startCard(project);
  await steward.runner.incident('escalated', escalate(incidentOf(task), 'quota', 'usage_limit'));
  expect((await api.notifications.list({})).unread).toBe(1);
  const stream = await listen(api);

  await owner.members.remove({ project: project.id, id });
  await until(() => stream.events.some(({ topic }) => topic === 'notifications'));
  stream.events.length = 0;
  await draft();
  await api.notifications.mark({ ids: [] });
  await until(() => stream.events.length > 0);
  expect(stream.events).toEqual([{ topic: 'notifications', projectId: null }]);
  expect(await api.notifications.list({})).toEqual({ entries: [], next: null, unread: 0 });
});

test('a stream ends with its session', async () => {
  const { api, cookie } = await steward.addMember(steward.project, 'viewer');
  const stream = await listen(api);
  await steward.request('/api/auth/sign-out', { method: 'POST', headers: { cookie } });
  await draft();
  await until(() => stream.ended);
  expect(stream.events).toEqual([{ topic: 'hello', projectId: null }]);
});

test('a viewer is offered no verbs', async () => {
  const { api } = await steward.addMember(steward.project, 'viewer');
  expect((await api.tasks.get(await draft())).verbs).toEqual([]);
  expect((await api.tasks.list(here()))[0].verbs).toEqual([]);
});

test('the last administrator stays, and one who goes takes their invitations along', async () => {
  const { owner } = steward;
  const last = { ...here(), id: 'owner' };
  expect(await refusalOf(owner.members.remove(last))).toMatch(/^409 Owner is the last administrator/);
  expect(await refusalOf(owner.members.setRole({ ...last, role: 'viewer' }))).toMatch(/^409/);

  const { api } = await steward.addMember(steward.project, 'administrator');
  await invitation();
  await api.members.setRole({ ...last, role: 'viewer' });
  expect(await api.invitations.list(here())).toEqual([]);
});
