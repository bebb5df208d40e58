import { expect, test } from 'vitest';
import { endedRound, revise, until } from './runner.fixture.ts';
import { refusalOf, shareSteward } from './steward.fixture.ts';

const steward = shareSteward();
const COMMIT = 'a'.repeat(40);
const DIFF = {
  ...{ source: 'candidate', base: { branch: 'main', commit: COMMIT }, commit: COMMIT, tree: COMMIT },
  ...{ uncommitted: false, unlisted: 0, command: 'git diff' },
  files: [
    {
      ...{ path: 'a & b.ts', oldPath: null, change: 'added', oldMode: null, newMode: '100644', added: 1, removed: 0 },
      ...{ flag: null, omitted: null },
      hunks: [{ oldStart: 0, newStart: 1, heading: '', lines: [{ sign: '+', text: 'SECRET \0 <b>' }] }],
    },
  ],
};
const COMMENT = { path: 'cart.ts', line: 3, code: 'sum();', commit: COMMIT, text: 'Round it.' };

const ship = () => steward.owner.projects.set({ project: steward.project.id, shipContent: true });
const requestsFor = ({ id }) => steward.runner.all('request').filter(({ request }) => request.taskId === id);
const ordersFor = (card) =>
  steward.runner.commandsFor(card).flatMap(({ order }) => (order.verb === 'run' ? [] : order));

function answerWith(diff) {
  steward.runner.answers.diff = () => ({ projectId: steward.project.id, diff });
}

async function finishedCard() {
  const round = {
    ...endedRound('finished'),
    candidate: { commit: COMMIT, at: Date.now(), summary: 'Done.', publication: 'pushed' },
  };
  return steward.runner.task(revise(await steward.startCard(steward.project), 'finished', { rounds: [round] }));
}

test('a diff is asked of the runner each time, and is in no log or cache', async () => {
  await ship();
  answerWith(DIFF);
  const { id } = await finishedCard();
  expect(await steward.owner.diffs.get({ id, file: 'a & b.ts' })).toEqual(DIFF);
  const headers = { authorization: `Bearer ${steward.hostToken}` };
  const response = await steward.request(`/api/v1/tasks/${id}/diff`, { headers });
  expect(await response.json()).toEqual(DIFF);
  expect(response.headers.get('cache-control')).toContain('no-store');
  expect(requestsFor({ id }).map(({ request }) => request.file)).toEqual(['a & b.ts', undefined]);
  expect(steward.logged.join()).not.toContain('SECRET');
});

test('each reason for having no diff is named', async () => {
  const get = ({ id }) => refusalOf(steward.owner.diffs.get({ id }));
  const draft = await steward.owner.tasks.create({ project: steward.project.id, title: 'Later', draft: true });
  expect(await get(draft)).toMatch(/^409 This card has not run/);
  const card = await finishedCard();
  expect(await get(card)).toMatch(/^409 .* does not ship session content, so its diffs stay on build-2/);
  expect(requestsFor(card)).toEqual([]);

  await ship();
  answerWith(null);
  expect(await get(card)).toMatch(/^503 build-2 has yet to hear/);
  steward.runner.answers.diff = () => ({ ask: 'refused', reason: 'This work shares no history with main.' });
  expect(await get(card)).toContain('shares no history with main');
  await steward.disconnectRunner();
  expect(await get(card)).toMatch(/^503 The diff is on build-2, which is not connected/);
});

test('comments reach the runner as one command: feedback after a round, a note during one', async () => {
  const [finished, working] = [await finishedCard(), await steward.startCard(steward.project)];
  const review = { round: 1, remark: 'Nearly.', comments: [COMMENT, { ...COMMENT, line: 9, text: 'And this.' }] };
  await steward.owner.diffs.review({ id: finished.id, ...review });
  await steward.owner.diffs.review({ id: working.id, as: 'note', ...review });
  await until(() => ordersFor(finished).length > 0 && ordersFor(working).length > 0);
  const text = expect.stringMatching(/^Nearly\..*cart\.ts:3.*Round it\..*cart\.ts:9.*And this\.$/s);
  expect(ordersFor(finished)).toMatchObject([{ verb: 'feedback', text }]);
  expect(ordersFor(working)).toMatchObject([{ verb: 'note', text }]);
});

test('a review that is empty, too long or about an earlier round sends nothing', async () => {
  const card = await finishedCard();
  const send = (changes) => refusalOf(steward.owner.diffs.review({ id: card.id, round: 1, comments: [], ...changes }));
  expect(await send({})).toMatch(/^400 There is nothing to send/);
  expect(await send({ comments: Array(101).fill(COMMENT) })).toMatch(/^400 .*more than 100/);
  expect(await send({ comments: [{ ...COMMENT, text: 'x'.repeat(20_000) }] })).toMatch(/^400 .*over the limit/);
  await steward.runner.task(revise(card, 'finished', { rounds: [...card.rounds, { ...card.rounds[0], number: 2 }] }));
  expect(await send({ comments: [COMMENT] })).toMatch(/^409 This card has moved on to round 2/);
  expect(ordersFor(card)).toEqual([]);
});
