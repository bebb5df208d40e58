import { once } from 'node:events';
import { TERMINAL_LIMITS, TERMINAL_PATH } from '@steward/protocol';
import { expect, onTestFinished, test } from 'vitest';
import { WebSocket } from 'ws';
import { slotOf, until } from './runner.fixture.ts';
import { shareSteward } from './steward.fixture.ts';

const steward = shareSteward();
const SCREEN = { say: 'screen', columns: 80, height: 24, cursor: null, applicationKeys: false, rows: [[0, 'SECRET']] };
const status = (isYours) => ({ say: 'status', pane: 'live', holder: null, isYours, mayControl: true });

const ship = (shipContent) => steward.owner.projects.set({ project: steward.project.id, shipContent });
const openings = () => steward.runner.all('stream').filter(({ message }) => message.say === 'open');

function dial(id, headers = { authorization: `Bearer ${steward.hostToken}` }) {
  const socket = new WebSocket(`${steward.url}${TERMINAL_PATH}?session=${id}`, { headers });
  const heard = [];
  socket.on('message', (data) => heard.push(JSON.parse(data))).on('error', () => {});
  onTestFinished(() => socket.terminate());
  return {
    ...{ socket, heard },
    send: (message) => socket.send(JSON.stringify(message)),
    ending: () => until(() => heard.find(({ say }) => say === 'ended')),
  };
}

/** A terminal, with the runner's end of its stream. */
async function open(id, headers) {
  const before = openings().length;
  const browser = dial(id, headers);
  const { streamId, message: opening } = await until(() => openings()[before]);
  await until(() => browser.socket.readyState === WebSocket.OPEN);
  const own = () => steward.runner.all('stream').filter((one) => one.streamId === streamId);
  async function fromRunner(message) {
    const count = browser.heard.length;
    steward.runner.send({ type: 'stream', streamId, message });
    await until(() => browser.heard.length > count);
  }
  return { ...browser, opening, fromRunner, atRunner: () => own().map(({ message }) => message.say) };
}

async function shippedCard() {
  await ship(true);
  return steward.startCard(steward.project);
}

test('a socket needs a session, this origin and this host', async () => {
  const { id } = await shippedCard();
  const cookie = await steward.ownerCookie();
  const statusWith = async (headers) => (await once(dial(id, headers).socket, 'unexpected-response'))[1].statusCode;
  expect(await statusWith({})).toBe(401);
  expect(await statusWith({ authorization: `Bearer ${steward.runnerToken}` })).toBe(401);
  expect(await statusWith({ cookie, origin: 'https://elsewhere.example' })).toBe(403);
  expect(await statusWith({ cookie, host: 'elsewhere.example' })).toBe(403);
});

test('the runner is not asked for a stranger, a bad id, or a project that ships nothing', async () => {
  const { id } = await steward.startCard(steward.project);
  const { cookie } = await steward.addMember(await steward.addProject(), 'administrator');
  const before = openings().length;
  expect(await dial(id).ending()).toMatchObject({ cause: 'not_shipped' });
  await ship(true);
  for (const refused of [dial(id, { cookie }), dial('%00'), dial('nothing')])
    expect((await refused.ending()).detail).toContain('no such session');
  expect(openings()).toHaveLength(before);
});

test('keys pass only with control, which is in Activity by name, and no screen or key is kept', async () => {
  const { id } = await shippedCard();
  const { cookie, name } = await steward.addMember(steward.project, 'operator');
  const terminal = await open(id, { cookie });
  expect(terminal.opening.subject).toEqual({ taskId: id, operator: name });
  await terminal.fromRunner(SCREEN);
  for (const say of ['keys', 'seen', 'seen', 'take']) terminal.send({ say, text: 'SECRET' });
  await expect.poll(terminal.atRunner).toEqual(['open', 'seen', 'take']);
  await terminal.fromRunner(status(true));
  terminal.send({ say: 'keys', text: 'SECRET' });
  await expect.poll(terminal.atRunner).toContain('keys');
  await terminal.fromRunner({ say: 'notice', about: 'idle' });
  await terminal.fromRunner(status(false));
  await terminal.fromRunner(status(true));
  terminal.socket.terminate();

  const activity = async () => (await steward.owner.activity.list({ taskId: id, search: 'terminal' })).entries;
  await expect
    .poll(async () => (await activity()).map(({ text, by }) => `${text} · ${by}`).reverse())
    .toEqual(
      [
        'Took control of the terminal',
        'Released the terminal after 5 idle minutes',
        'Took control of the terminal',
        'Released the terminal as it closed',
      ].map((text) => `${text} · ${name}`),
    );
  await expect.poll(terminal.atRunner).toContain('close');
  expect(JSON.stringify([steward.logged, await steward.activityOf(steward.project)])).not.toContain('SECRET');
});

test('a viewer, and anybody at a slot, can only watch', async () => {
  const { id } = await shippedCard();
  const slot = await steward.runner.slot(slotOf(steward.project, 'cart'));
  const { cookie } = await steward.addMember(steward.project, 'viewer');
  const terminals = [await open(id, { cookie }), await open(slot.id)];
  expect(terminals.map(({ opening }) => opening.subject)).toEqual([
    { taskId: id, operator: null },
    { slotId: slot.id },
  ]);
  for (const terminal of terminals) {
    await terminal.fromRunner(status(true));
    await terminal.fromRunner(SCREEN);
    for (const say of ['take', 'keys', 'paste', 'seen']) terminal.send({ say, text: 'x' });
    await expect.poll(terminal.atRunner).toEqual(['open', 'seen']);
  }
});

test.each([
  ['role', 'role in this project', ({ id }, project) => steward.owner.members.setRole({ project, id, role: 'viewer' })],
  ['membership', 'no such session', ({ id }, project) => steward.owner.members.remove({ project, id })],
  [
    'session',
    'signed out',
    ({ cookie }) => steward.request('/api/auth/sign-out', { method: 'POST', headers: { cookie } }),
  ],
  ['shipping', 'does not ship', () => ship(false)],
])('it ends with the %s', async (_, words, end) => {
  const { id } = await shippedCard();
  const member = await steward.addMember(steward.project, 'operator');
  const terminal = await open(id, { cookie: member.cookie });
  await end(member, steward.project.id);
  expect((await terminal.ending()).detail).toContain(words);
  await expect.poll(terminal.atRunner).toEqual(['open', 'close']);
});

test('too much input, or too many terminals, is refused with the reason', async () => {
  const { id } = await shippedCard();
  const { cookie } = await steward.addMember(steward.project, 'operator');
  const terminals = [];
  while (terminals.length < TERMINAL_LIMITS.viewersPerPerson) terminals.push(await open(id, { cookie }));
  expect((await dial(id, { cookie }).ending()).detail).toContain('8 terminals open');
  const [long, fast] = terminals;
  long.send({ say: 'keys', text: 'x'.repeat(TERMINAL_LIMITS.keysChars + 1) });
  for (let count = 0; count < 2000; count += 1) fast.send({ say: 'seen' });
  expect((await long.ending()).detail).toContain('too long');
  expect((await fast.ending()).detail).toContain('in a second');
});

test('a screen does not wait for the link’s turn, and a runner that goes ends its terminals', async () => {
  const { id } = await shippedCard();
  const terminal = await open(id);
  let endTurn;
  const turn = steward.control.links
    .get(steward.runner.all('welcome')[0].runnerId)
    .ask({ ask: 'suggest' }, () => new Promise((resolve) => (endTurn = resolve)));
  await until(() => endTurn);
  await terminal.fromRunner(SCREEN);
  endTurn();
  await turn;
  await steward.disconnectRunner();
  for (const one of [terminal, dial(id)]) expect(await one.ending()).toMatchObject({ cause: 'lost' });
});
