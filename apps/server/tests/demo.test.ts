import { request } from 'node:http';
import { afterEach, expect, test } from 'vitest';
import { startServer } from '../index.ts';
import { refusalOf, shareSteward } from './steward.fixture.ts';

const steward = shareSteward();
afterEach(() => {
  steward.control.demo = undefined;
});

function offer(open = async (returnUrl) => `http://127.0.0.1:1/?back=${returnUrl}`) {
  steward.control.demo = { side: 'outside', open };
}

function becomeDemo() {
  const demo = { side: 'inside', endsAt: Date.parse('2027-01-01'), returnUrl: steward.url, endings: 0 };
  steward.control.demo = Object.assign(demo, { end: () => demo.endings++ });
  return demo;
}

test('the owner starts a demo, which is told the way back', async () => {
  expect(await refusalOf(steward.owner.demo.start())).toMatch(/^409 .*`steward demo`/);
  offer();
  expect(await steward.owner.demo.get()).toEqual({ isDemo: false, canStart: true, endsAt: null, returnUrl: null });
  expect(await steward.owner.demo.start()).toEqual({ signInUrl: `http://127.0.0.1:1/?back=${steward.url}` });
  expect(await refusalOf(steward.owner.demo.end())).toMatch(/^409 This Steward is not a demo/);
});

test('a demo that cannot start says why', async () => {
  offer(() => Promise.reject(new Error('Cannot find tmux on the PATH.')));
  expect(await refusalOf(steward.owner.demo.start())).toBe('503 Cannot find tmux on the PATH.');
});

test('a browser on another machine is given the command, and nothing starts', async () => {
  const opened = [];
  offer(async (returnUrl) => opened.push(returnUrl));
  const { control, log, hostToken } = steward;
  const server = await startServer({ control, log, host: '127.0.0.1', port: 0, allowedHosts: ['steward.example'] });
  const headers = { host: 'steward.example', authorization: `Bearer ${hostToken}` };
  const answer = await new Promise((resolve) =>
    request(`${server.url}/api/v1/demo`, { method: 'POST', headers }, resolve).end(),
  );
  const { status, message } = JSON.parse((await answer.toArray()).join(''));
  await server.stop();
  expect([status, message, opened]).toEqual([409, expect.stringContaining('Run `steward demo` on yours'), []]);
});

test('a demo says so before sign-in, starts no other, and ends when asked', async () => {
  const demo = becomeDemo();
  expect(await steward.as({}).demo.get()).toEqual({
    ...{ isDemo: true, canStart: false },
    ...{ endsAt: '2027-01-01T00:00:00.000Z', returnUrl: steward.url },
  });
  expect(await refusalOf(steward.owner.demo.start())).toMatch(/^409/);
  await steward.owner.demo.end();
  expect(demo.endings).toBe(1);
});

test('a demo takes no other project or agent, and no channel', async () => {
  becomeDemo();
  const { owner, project, url } = steward;
  const keys = { p256dh: 'a'.repeat(87), auth: 'a'.repeat(22) };
  for (const call of [owner.projects.add, owner.projects.inspect]) {
    expect(await refusalOf(call({ path: '/code/mine' }))).toMatch(/^403 The demo has its own project/);
  }
  const card = { project: project.id, title: 'Mine', draft: true };
  expect(await refusalOf(owner.tasks.create({ ...card, agent: 'codex' }))).toMatch(/^403 .*Claude Code only/);
  expect(await refusalOf(owner.tasks.create({ ...card, agent: 'claude' }))).toBe('no refusal');
  for (const refusal of [
    await refusalOf(owner.channels.addWebhook({ project: project.id, url })),
    await refusalOf(owner.telegram.setBot({ token: `123456:${'a'.repeat(35)}` })),
    await refusalOf(owner.bills.setKey({ vendor: 'openai', key: 'sk-admin-made-up' })),
    await refusalOf(owner.push.subscribe({ endpoint: url, keys })),
  ]) {
    expect(refusal).toMatch(/^403 The demo sends nothing/);
  }
});
