import { expect, test } from 'vitest';
import {
  askingRound,
  checkoutOf,
  endedRound,
  escalate,
  incidentOf,
  incidentOfRun,
  incidentOfSlot,
  revise,
  runOf,
  slotOf,
} from './runner.fixture.ts';
import { refusalOf, shareSteward } from './steward.fixture.ts';

const steward = shareSteward();

async function inboxOf(api = steward.owner, projects = [steward.project]) {
  const { needsYou, review } = await api.inbox();
  const here = ({ project }) => projects.some(({ id }) => id === project.id);
  return { needsYou: needsYou.filter(here), review: review.filter(here) };
}
const withRound = async (title, round, project = steward.project) =>
  steward.runner.task(revise(await steward.startCard(project, title), 'asked', { rounds: [round] }));
const file = (titles, more = {}, project = steward.project) =>
  steward.owner.cards.createSeveral({
    project: project.id,
    draft: true,
    cards: titles.map((title) => ({ title })),
    ...more,
  });
const board = () => steward.owner.tasks.list({ project: steward.project.id });

test('the inbox holds every kind of wait across projects, longest first, and counts as the projects do', async () => {
  const { runner, project, owner } = steward;
  const other = await steward.addProject();
  const stick = (incident, minutesAgo) =>
    runner.incident('escalated', {
      ...escalate(incident, 'silent', 'no_activity'),
      escalatedAt: Date.now() - minutesAgo * 60_000,
    });
  await withRound('Asks', askingRound('Which port?'), other);
  await withRound('Stopped', endedRound('stopped'));
  await stick(incidentOf(await steward.startCard(project, 'Stuck')), 20);
  await stick(incidentOfSlot(await runner.slot(slotOf(other, 'by-hand'))), 30);
  await stick(incidentOfRun(await runner.run(runOf(project, 'nightly'))), 10);
  await runner.incident('opened', incidentOf(await steward.startCard(project, 'Being healed')));
  await runner.task(revise(await steward.queueCard(project, 'Proposed'), 'edited', { proposed: true }));
  for (const title of ['Held', 'Held too']) await steward.queueCard(other, title);
  const hindrances = [{ kind: 'untrusted', agent: 'claude', since: Date.now() }];
  await runner.report({ type: 'checkout', checkout: checkoutOf(other.id, '/code/other', hindrances) });
  const candidate = { commit: 'a'.repeat(40), summary: 'Added totals.', publication: 'local', at: Date.now() };
  await withRound('Finished', { ...endedRound('finished'), candidate });
  await file(['A draft']);

  const { needsYou, review } = await inboxOf(owner, [project, other]);
  expect(needsYou).toMatchObject([
    { type: 'session', session: { name: 'by-hand:0.0', adoptable: true } },
    { type: 'card', card: { title: 'Stuck' }, incident: { kind: 'silent' } },
    { type: 'session', session: { name: 'nightly' } },
    { type: 'card', text: 'Which port?', asked: { round: 1, question: 1 }, project: { name: other.name } },
    { type: 'card', card: { status: 'blocked' }, asked: null },
    { type: 'card', card: { status: 'proposed' }, text: 'The form hangs.' },
    { type: 'hindrance', cards: 2, text: expect.stringContaining('trust') },
  ]);
  expect(review).toMatchObject([{ card: { title: 'Finished' }, text: 'Added totals.' }]);
  const counts = await Promise.all(
    [project, other].map(async ({ id }) => (await owner.projects.get({ project: id })).needsYou),
  );
  expect(counts).toEqual([4, 3]);
});

test('a spent budget is one item, until it is raised', async () => {
  const { owner, runner, project } = steward;
  const tokens = { input: 2000, output: 0, cacheRead: 0, cacheWrite5m: 0, cacheWrite1h: 0 };
  const minute = Date.now() - (Date.now() % 60_000);
  const usage = { projectId: project.id, subjectId: 'slot', round: 0, model: 'claude-haiku-4-5', tokens };
  await owner.projects.set({ project: project.id, budgetTokens: 1000 });
  // The next minute too, should midnight come meanwhile.
  await runner.report({ type: 'usage', usage: [minute, minute + 60_000].map((minute) => ({ ...usage, minute })) });
  expect((await inboxOf()).needsYou).toMatchObject([{ type: 'budget', incident: { reason: 'budget_spent' } }]);
  await owner.projects.set({ project: project.id, budgetTokens: 10_000 });
  expect((await inboxOf()).needsYou).toEqual([]);
});

test('a proposal shows the start of its brief, cut between characters, or else what to do', async () => {
  for (const brief of [`${'x'.repeat(399)}😀 and more`, ' ']) {
    const task = await steward.queueCard(steward.project, 'Proposed');
    await steward.runner.task(revise(task, 'edited', { proposed: true, brief }));
  }
  const texts = (await inboxOf()).needsYou.map(({ text }) => text);
  expect(texts.sort()).toEqual(['proposed · confirm or reject it', `${'x'.repeat(399)}…`]);
});

test('an edit leaves an item’s key alone, and a new question does not', async () => {
  const key = async () => (await inboxOf()).needsYou[0].key;
  const task = await withRound('Asks', askingRound('Which port?'));
  const first = await key();
  const edited = await steward.runner.task(revise(task, 'edited', { title: 'Renamed' }));
  expect(await key()).toBe(first);
  await steward.runner.task(revise(edited, 'asked', { rounds: [askingRound('Which port?', 'Which host?')] }));
  expect(await key()).not.toBe(first);
});

test('a viewer sees what waits with no verbs, and nothing of other projects', async () => {
  await withRound('Secret', askingRound('Which port?'), await steward.addProject());
  await withRound('Shared', askingRound('Which host?'));
  const { api } = await steward.addMember(steward.project, 'viewer');
  expect((await api.inbox()).needsYou).toMatchObject([{ card: { title: 'Shared', verbs: [] } }]);
  expect(await api.cards.search({ query: 'Secret' })).toEqual([]);
});

test('search finds by title, number, project and id, and takes wildcards as text', async () => {
  const [sale] = await file(['50% off', '500 errors', 'a_b', 'aXb', 'C:\\temp', 'Undo 1 thing']);
  await file(['Elsewhere'], {}, await steward.addProject());
  const { api } = await steward.addMember(steward.project, 'viewer');
  const found = async (query, as = api) => (await as.cards.search({ query })).map(({ title }) => title);
  expect(await found('0%')).toEqual(['50% off']);
  expect(await found('A_')).toEqual(['a_b']);
  expect(await found('\\')).toEqual(['C:\\temp']);
  expect(await found(' OFF 50 ')).toEqual(['50% off']);
  expect(await found('#3')).toEqual(['a_b']);
  expect((await found('1'))[0]).toBe('50% off');
  expect(await found(`${steward.project.name}#1`, steward.owner)).toEqual(['50% off']);
  expect(await found(sale.id)).toEqual(['50% off']);
  expect(await found('99999999999999')).toEqual([]);
  expect(await refusalOf(found('x'.repeat(201)))).toContain('400 query is longer than 200');
});

test('several cards are made in order, and run unless they are drafts', async () => {
  const cards = await file(['One', 'Two'], { draft: false, priority: 3 });
  expect(cards).toMatchObject([
    { number: 1, title: 'One', priority: 3, status: 'queued' },
    { number: 2, title: 'Two', priority: 3, status: 'queued' },
  ]);
  await file(['Three', 'Four']);
  expect((await board()).map(({ number, title }) => `${number} ${title}`).join()).toBe('1 One,2 Two,3 Three,4 Four');
});

test('one bad card, or one too many, makes none', async () => {
  expect(await refusalOf(file(['Good', ' ']))).toMatch(/^400 cards.1.title is empty/);
  expect(await refusalOf(file(Array(101).fill('Card')))).toContain('more than 100 cards');
  expect(await board()).toEqual([]);
});
