import { expect, test } from 'vitest';
import { answerCommand } from '../../../packages/control/chat/commands.ts';
import { plainText } from '../../../packages/control/notify/message.ts';
import { askingRound, endedRound, escalate, incidentOf, incidentOfSlot, revise, slotOf } from './runner.fixture.ts';
import { shareSteward } from './steward.fixture.ts';

const steward = shareSteward();

/** Someone who is only in this test's project, in their own chat. */
async function chatOf(role, projectIds = null) {
  const person = await steward.addMember(steward.project, role);
  const caller = { ...person, credential: { kind: 'chat', id: 'chat' } };
  const lines = (text) => answerCommand(steward.control, caller, { text, projectIds });
  return Object.assign(async (text) => plainText(await lines(text)), { lines, person });
}

const ordersFor = (task) =>
  steward.runner
    .commandsFor(task)
    .map(({ order }) => order)
    .slice(1);
const cardIn = async (title, kind, changes) =>
  steward.runner.task(revise(await steward.startCard(steward.project, title), kind, changes));

test('/status says first what needs you, longest wait first, and /tasks lists the open cards', async () => {
  const { project, runner } = steward;
  const say = await chatOf('viewer');
  expect(await say('/status')).toBe(`Nothing needs you\n\n${project.name} · 0 running`);
  expect(await say('/tasks')).toBe('There are no open cards.');

  const asking = await cardIn('Pick a <b>colour</b>', 'asked', { rounds: [askingRound('Red or\nblue?')] });
  const slot = await runner.slot(slotOf(project, 'mine'));
  await runner.incident('escalated', { ...escalate(incidentOfSlot(slot), 'quota', 'usage_limit'), escalatedAt: 1 });
  await steward.queueCard(project, 'Later');
  expect((await say('/STATUS')).split('\n')).toEqual([
    '2 waiting on you',
    'mine:0.0 · quota · the usage limit is reached',
    '#1 Pick a <b>colour</b> · Red or blue?',
    '',
    `${project.name} · 0 running · 1 queued · 1 more watched`,
  ]);
  expect(await say('/tasks')).toBe('Needs you\n#1 Pick a <b>colour</b> · Red or blue?\n\nWorking\n#2 Later · Queued');
  expect((await say.lines('/tasks'))[1][0].href).toBe(`${steward.url}/p/${project.name}?card=${asking.id}`);
  expect(await say('/task show #1')).toContain('Needs you\nRed or\nblue?\n\nBrief\nThe form hangs.');
});

test('each /task verb reaches the runner as its order', async () => {
  const say = await chatOf('operator');
  const asking = await cardIn('Asks', 'asked', { rounds: [askingRound('Which?')] });
  const stopped = await cardIn('Stopped', 'stopped', { rounds: [endedRound('stopped')], model: 'opus' });
  const proposed = await cardIn('Proposed', 'proposed', { rounds: [], proposed: true });

  expect(await say('/task answer 1 The first,\nplease')).toBe('#1 Asks · answered');
  await say(`/task note ${asking.id} Mind the cache`);
  expect(await say('/task model 1 sonnet')).toBe('#1 Asks · model sonnet, from its next round');
  await say('/task retry 2 The registry is back');
  await say('/task priority 2 -5');
  await say('/task model_family 2 Codex');
  await say('/task confirm 3');
  await say('/task reject 3 Not now');
  expect([asking, stopped, proposed].map(ordersFor)).toEqual([
    [
      { verb: 'answer', round: 1, question: 1, text: 'The first,\nplease' },
      { verb: 'note', text: 'Mind the cache' },
      { verb: 'edit', fields: { model: 'sonnet' } },
    ],
    [
      { verb: 'retry', round: 1, note: 'The registry is back' },
      { verb: 'edit', fields: { priority: -5 } },
      { verb: 'edit', fields: { agent: 'codex', model: null } },
    ],
    [{ verb: 'confirm' }, { verb: 'reject', note: 'Not now' }],
  ]);
});

test('/task cancel takes several cards and a note, and does nothing when one is mistyped', async () => {
  const say = await chatOf('operator');
  const cards = [];
  for (const title of ['A', 'B', 'C', 'D']) cards.push(await steward.startCard(steward.project, title));
  await steward.owner.tasks.create({ project: steward.project.id, title: 'E', draft: true });

  expect(await say('/task cancel 1 99 oops')).toBe('There is no card 99 here. /tasks lists them.');
  expect((await say(`/task cancel 1, ${cards[1].id} 5 done by hand`)).split('\n')).toEqual([
    '#1 A · cancelled',
    '#2 B · cancelled',
    '#5 E · This card is a draft, so it cannot be cancelled. You can delete it on the board instead.',
  ]);
  await say('/task cancel 3 — 4 tests are enough');
  await say('/task cancel 3\n4 is the real one');
  expect(cards.map((card) => ordersFor(card).map(({ note }) => note))).toEqual([
    ['done by hand'],
    ['done by hand'],
    ['4 tests are enough', '4 is the real one'],
    [],
  ]);
});

test('a mistake gets its cause, and an unknown command gets help', async () => {
  const say = await chatOf('operator');
  const task = await steward.startCard(steward.project);
  await steward.runner.incident('escalated', escalate(incidentOf(task), 'silent', 'no_activity'));
  const answers = {
    '/task answer 1': 'Write it as /task answer CARD TEXT',
    '/task show': 'Write it as /task show CARD',
    '/task show login': 'There is no such card here. Name it by its number, as /tasks shows it.',
    '/task priority 1 high': 'The priority must be a whole number from -100 to 100.',
    '/task model 1 $(rm)': 'The model is not a model name, such as sonnet.',
    '/task model_family 1 gemini': 'The model family must be one of: claude, codex, glm.',
    '/task confirm 1': 'This card is running, so it cannot be confirmed.',
    '/tasks nowhere': `There is no project of that name here. Choose from: ${steward.project.name}.`,
  };
  for (const [text, answer] of Object.entries(answers)) expect(await say(text)).toBe(answer);
  expect(await say(`/task note 1 ${'x'.repeat(20_001)}`)).toBe('The note is longer than 20,000 characters.');
  expect(await say('/constructor')).toMatch(/^There is no such command. These work:\n\/status .*\/task model_family/s);
  expect(await say('/task frobnicate 1')).toMatch(/^\/task show CARD\n/);
  expect(ordersFor(task)).toEqual([]);
});

test('people act with their own roles, and a group hears only of the projects that post there', async () => {
  const { project, owner } = steward;
  const task = await steward.queueCard(project);
  const viewer = await chatOf('viewer');
  for (const text of ['/pause', '/task cancel 1', '/task priority 1 3']) {
    expect(await viewer(text)).toContain(`You are a viewer in ${project.name}, and this needs an operator.`);
  }

  const other = await steward.addProject();
  const secret = await steward.queueCard(other, 'Secret plan');
  const [own, group] = [await chatOf('operator'), await chatOf('operator', [project.id])];
  for (const { person } of [own, group]) {
    await steward.prisma.member.create({ data: { projectId: other.id, userId: person.id, role: 'operator' } });
  }
  expect(await own('/task show 1')).toMatch(/^Several projects have a card #1. Write app\d+#1 or app\d+#1.$/);
  expect(await own(`/task show ${other.name}#1`)).toContain('Secret plan');
  for (const text of ['/tasks', '/status', '/task show 1', `/task show ${secret.id}`, `/tasks ${other.name}`]) {
    expect(await group(text)).not.toContain('Secret plan');
  }

  await group('/pause');
  const chips = async () =>
    Promise.all([task, secret].map(async ({ id }) => (await owner.tasks.get({ id })).chip.text));
  expect(await chips()).toEqual(['Queued · the project is paused', 'Queued']);
  await own('/resume');
  expect(await chips()).toEqual(['Queued', 'Queued']);
  expect(ordersFor(task)).toEqual([]);
});

test('/away checks before bed and switches over, in private only, and /digest gives the digest', async () => {
  const { project } = steward;
  const say = await chatOf('viewer');
  const isAway = async () => (await say.person.api.me.get()).awaySince !== null;
  await cardIn('Pick a colour', 'asked', { rounds: [askingRound('Red or blue?')] });
  expect(await say('/away')).toMatch(/^Away mode is on. Look at these before you go.\n✗ .*✓ /s);
  expect([await say('/away later'), await isAway()]).toEqual(['Write it as /away on or /away off.', true]);
  expect([await say('/away'), await isAway()]).toEqual(['Away mode is off. Welcome back.', false]);
  expect(await say('/digest')).toMatch(/While you were away.*Pick a colour/s);
  expect(await say(`/digest now ${project.name}`)).toMatch(/so far.*Pick a colour/s);
  expect(await (await chatOf('viewer', [project.id]))('/away on')).toMatch(/^Away mode is your own/);
});
