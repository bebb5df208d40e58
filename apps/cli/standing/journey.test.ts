/**
 * Standing work from first to last, with the runner killed at each boundary. `JOURNEY_KILLS=0` tells the same story with none,
 * and every expectation is the same.
 */
import { ask, bash, finish, say, tool } from '@steward/testkit';
import { beforeAll, expect, test } from 'vitest';
import { uidOfAgents } from '../../../runner/execution/apart.fixture.ts';
import { prepare } from '../../../scripts/prepare.js';
import { both, type Point, thinkingInTurn, thinkingOf } from './points.fixture.ts';
import { setStage, soon } from './stage.fixture.ts';

const KILLS = process.env.JOURNEY_KILLS !== '0';
const NOTE = 'The sale begins on Monday.';
const [ANNOUNCE, REPAIR] = ['Announce the sale', 'Repair probe page'];

type KillAt = (boundary: string, point: Point) => Promise<void>;

async function story(stage, killAt: KillAt) {
  const { api, model, wire, stopAt, runner, ann, forum, world, shop, duty, card } = stage;
  const topicId = forum.addTopic('Sale');
  const tell = (text: string) => ann.send(text, { chat: forum, topicId });
  const replies = () => forum.messages.filter((message) => message.topicId === topicId).map(({ text }) => text);
  const chipOf = async (title: string) => (await card(title))?.chip.text;
  const incidents = async () =>
    (await api.incidents.list({ all: true })).map(({ kind, resolution }) => `${kind} ${resolution}`).sort();

  const first = shop.tip();
  await soon(shop.page).toBe('open');
  await soon(async () => (await duty('production')).chip.text).toBe('Live');

  // A message comes in. The world has its edits, as one commit, before Ann has her reply.
  const [running, edited] = [thinkingInTurn(), thinkingInTurn()];
  const talk = model.conversation('Remember that');
  talk.script(running.step, tool('Write', { file_path: 'sale.md', content: NOTE }), edited.step, say('Noted.'));
  const stored = wire.hold('to the runner', async () => (await api.conversations.list({}))[0]?.waiting === 1);
  const worldPushed = stopAt('world-pushed');
  tell('Remember that the sale begins on Monday');
  await killAt('the message is stored', stored);
  await killAt('the turn is running', running);
  await killAt('the edits are made', edited);
  await soon(worldPushed.isReached).toBe(true);
  expect([world.read('sale.md'), runner.journaled('reply')]).toEqual([NOTE, []]);
  const replied = wire.hold('from the runner', () => runner.journaled('reply').length > 0);
  await killAt('the world is pushed', worldPushed);
  await killAt('the reply is journaled', replied);
  await soon(replies).toEqual(['Noted.']);

  // The conversation files a task, which reads the world and asks a question.
  const file = tool('mcp__steward__file_task', { project: 'shop', title: ANNOUNCE, brief: 'Put it on the page.' });
  const [filed, hearing] = [thinkingInTurn(), thinkingInTurn()];
  talk.script(file, filed.step, file, say('Filed.'), hearing.step, say('The sale is announced.'));
  const [reading, asked] = [
    thinkingOf(tool('Read', { file_path: `${world.folder}/sale.md` })),
    thinkingOf(say('I will wait.')),
  ];
  const worker = model.conversation(`Your task: ${ANNOUNCE}`);
  worker.script(reading.step, ask('How much is off?'), asked.step);
  worker.script(
    bash('echo "open, 20% off" > page && id -u > who && git add . && git commit -qm Sale'),
    finish('It is on the page.'),
  );
  const unreported = wire.hold('from the runner', () => runner.journaled('heard').length > 1);
  const heard = both(stopAt('turn-folder'), unreported);
  tell('Have it announced');
  await killAt('the message is heard, and the server does not know', heard);
  await killAt('the task is filed', filed);
  await soon(replies).toEqual(['Noted.', 'Filed.']);
  await soon(reading.isReached).toBe(true);
  const questioned = wire.hold('from the runner', asked.isReached);
  reading.release();
  await killAt('the question is asked', questioned);
  expect([worker.prompts[0], worker.toolResults[0]]).toEqual([
    expect.stringContaining(world.folder),
    expect.stringContaining(NOTE),
  ]);

  // Ann answers while the agent is still in its turn. The gate goes green, the commit lands, and the target serves it.
  await soon(() => ann.chat.texts).toEqual([expect.stringContaining('How much is off?')]);
  const [gate, landed, applying] = ['gate', 'shop-pushed', 'restarting'].map(stopAt);
  ann.reply(ann.chat.messages[0], '20%');
  await soon(async () => (await card(ANNOUNCE)).rounds[0].questions[0].answer?.text).toBe('20%');
  await killAt('the answer is owed', asked);
  await killAt('the gate is running', gate);
  await killAt('the commit is pushed', landed);
  const sale = shop.tip();
  await soon(() => hearing.isReached() && applying.isReached()).toBe(true);
  expect([await shop.page(), await chipOf(ANNOUNCE)]).toEqual(['open', expect.not.stringContaining('Live')]);
  await killAt('the apply is running, and the conversation is hearing the result', both(applying, hearing));
  await soon(() => chipOf(ANNOUNCE)).toBe('Live on production');
  expect([await shop.page(), shop.read('who')]).toEqual(['open, 20% off', `${uidOfAgents()}`]);
  await soon(replies).toEqual(['Noted.', 'Filed.', 'The sale is announced.']);
  expect(talk.prompts.at(-1)).toMatch(/"Announce the sale" .* has reached main\.\nIts gates passed/);

  // A bad release rolls back, and Ann is told.
  const inPlace = stopAt('restarted');
  const bad = shop.push('Break it', { broken: '', page: 'open, 90% off' });
  await killAt('the bad release is in place', inPlace);
  const isEscalated = () => runner.journaled('incident').some(({ change }) => change === 'escalated');
  await killAt('its escalation is journaled', wire.hold('from the runner', isEscalated));
  await soon(() => ann.chat.texts.at(-1)).toContain('production');
  await soon(async () => (await duty('production')).line).toContain('The apply failed');
  expect([await shop.page(), await chipOf(ANNOUNCE)]).toEqual(['open, 20% off', 'Live on production']);

  // The next is healthy, and wrong. A probe finds that out, and its repair lands and is deployed.
  const closed = shop.push('Close it', { broken: null, page: 'closed' });
  await soon(incidents).toEqual(['target it has recovered']);
  const repairer = model.conversation(`Your task: ${REPAIR}`);
  repairer.script(bash('echo "open again" > page && git commit -qam Open'), finish('It is open again.'));
  const [recorded, written] = ['task-unwritten', 'task-written'].map(stopAt);
  const [repairLanded, applied] = ['shop-pushed', 'applied'].map(stopAt);
  const check = 'fetch(process.argv[1]).then((page) => page.text()).then((text) => process.exit(+!/open/.test(text)))';
  shop.addProbe({ name: 'page', argv: ['node', '-e', check, shop.url], every: '1s' });
  await soon(recorded.isReached).toBe(true);
  const probe = runner.journaled('duty').findLast((event) => event.duty.kind === 'probe').duty;
  expect([probe.repairs.length, await card(REPAIR)]).toEqual([1, undefined]);
  await killAt('the repair is recorded, and not yet filed', recorded);
  await killAt('the repair is filed, and not yet reported', written);
  await killAt('the repair is pushed', repairLanded);
  await killAt('the repair is applied', applied);
  await soon(() => chipOf(REPAIR)).toBe('Live on production');
  await soon(incidents).toEqual(['probe it has recovered', 'target it has recovered']);
  const repaired = shop.tip();

  // There is one of everything.
  expect([await shop.page(), (await duty('page')).chip.text]).toEqual(['open again', 'Passing']);
  await soon(shop.branches).toEqual(['main']);
  expect([world.subjects(), world.branches()]).toEqual([['Start', 'Update sale.md'], ['main']]);
  expect(shop.subjects()).toEqual(['Start', ANNOUNCE, 'Break it', 'Close it', REPAIR]);
  expect((await api.tasks.list({})).map(({ title }) => title).sort()).toEqual([ANNOUNCE, REPAIR]);
  const provenOnce = (candidate: string) => ({ rounds: [{}], proof: { outcome: 'proven', candidate, iterations: 1 } });
  expect([await card(ANNOUNCE), await card(REPAIR)]).toMatchObject([sale, repaired].map(provenOnce));
  expect([worker.prompts.slice(1), repairer.prompts.length]).toEqual([['The answer to your question is: "20%"'], 1]);
  expect(shop.restarts()).toEqual([first, sale, bad, sale, closed, repaired]);
  expect(shop.applies()).toEqual([first, sale, bad, closed, repaired]);
  expect(forum.texts).toEqual(['Noted.', 'Filed.', 'The sale is announced.']);
  await soon(() => ann.chat.texts).toEqual([
    expect.stringMatching(/^Settled · Announce the sale .* How much is off\? → Owner answered it$/),
    'Answered Announce the sale.',
    expect.stringMatching(/^Settled · Target production .* the apply failed.* → it has recovered$/),
  ]);
  expect((await api.notifications.list({})).entries).toHaveLength(2);
}

beforeAll(() => prepare(['node', 'web']), 400_000);

test(`a message becomes a release, a bad one rolls back and a probe is repaired, ${KILLS ? 'with a kill at each boundary' : 'with no kill'}`, {
  timeout: 480_000,
}, async () => {
  const stage = await setStage();
  await story(stage, async (boundary, point) => {
    await soon(point.isReached, boundary).toBe(true);
    if (!KILLS) return point.release();
    expect(await stage.runner.kill()).toBe('SIGKILL');
    point.abandon();
    await stage.runner.start();
  });
});
