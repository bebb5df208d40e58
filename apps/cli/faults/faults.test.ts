/**
 * One system, under load from first to last, meets each fault in turn. After each, whatever was acknowledged is there
 * once, and the agents' own count shows that no limit was passed.
 */
import { readFileSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { column } from '../../../packages/db/scratch.fixture.ts';
import { prepare } from '../../../scripts/prepare.js';
import { mislaid, startLoad } from './load.fixture.ts';
import { setStage } from './stage.fixture.ts';

const PATIENCE = { timeout: 75_000, interval: 250 };
/** Under a card's limit of notes, however long a busy machine takes. */
const NOTES_PER_CARD = 80;

const undoing = [];
const noted = [];
let stage;
let drafts;
let notes;
let failing;
let working;

const soon = (look) => expect.poll(look, PATIENCE);
const cardOf = ({ id }) => stage.api.tasks.get({ id });
const actionsOf = async (card, name) =>
  (await cardOf(card)).incidents.flatMap(({ actions }) => actions).filter(({ action }) => action === name);
const messagesAbout = ({ title }) =>
  stage.receiver.attempts.filter(({ body }) => body.includes('"notification.opened"') && body.includes(title));

/** A note is a command, a commit on the runner, a journal entry and a row: it crosses every part. */
async function writeNote(text, count) {
  const place = Math.floor(count / NOTES_PER_CARD);
  noted[place] ??= await stage.api.tasks.create({ project: stage.project.id, title: 'Notes', propose: true });
  return stage.api.tasks.note({ id: noted[place].id, text });
}

async function expectNothingLost() {
  const owed = [drafts, notes].map(({ acknowledged }) => acknowledged.length);
  await soon(() => [drafts, notes].every(({ acknowledged }, at) => acknowledged.length > owed[at])).toBe(true);
  const [titles, texts] = [[...drafts.acknowledged], [...notes.acknowledged]];
  const cards = await stage.api.tasks.list({ status: 'draft' });
  expect(
    mislaid(
      titles,
      cards.map(({ title }) => title),
    ),
  ).toEqual([]);
  const arrived = async () =>
    (await Promise.all(noted.filter(Boolean).map(cardOf))).flatMap((card) => card.notes.map(({ text }) => text));
  await soon(async () => mislaid(texts, await arrived())).toEqual([]);
  expect(stage.promptsOf(failing)).toBeLessThanOrEqual(
    1 + (await actionsOf(failing, 'nudge')).length + (stage.startsOf(failing) - 1),
  );
}

beforeAll(async () => {
  await prepare(['node', 'web']);
  stage = await setStage((undo) => undoing.unshift(undo));
  [failing, working] = await Promise.all(['Fails always', 'Works on'].map(stage.run));
  drafts = startLoad((title) => stage.api.tasks.create({ project: stage.project.id, title, draft: true }));
  notes = startLoad(writeNote);
  undoing.unshift(() => Promise.all([drafts.stop(), notes.stop()]));
}, 400_000);

afterAll(async () => {
  for (const undo of undoing) await undo();
});

test('kill -9 of the runner ends no session, and a nudge is not made again', async () => {
  await soon(() => stage.promptsOf(failing)).toBe(2);
  await soon(() => stage.promptsOf(working)).toBe(1);
  await stage.killRunner();
  await stage.startRunner();
  await expectNothingLost();
  expect([failing, working].map(stage.startsOf)).toEqual([1, 1]);
  expect([stage.promptsOf(failing), (await actionsOf(failing, 'nudge')).length]).toEqual([2, 1]);
});

test('a journal whose last line is torn goes on, even if that line was acknowledged', async () => {
  const applied = async () => Number((await column(stage.databaseUrl, 'SELECT "appliedSeq" FROM "Runner"'))[0]);
  await stage.killRunner();
  const acknowledged = await applied();
  const lines = readFileSync(stage.journal, 'utf8').split('\n').slice(1, -1);
  const lost = lines.filter((line) => JSON.parse(line).seq >= acknowledged).join('\n');
  truncateSync(stage.journal, statSync(stage.journal).size - Math.ceil(Buffer.byteLength(lost) / 2));
  await stage.startRunner();
  await expectNothingLost();
  expect(await applied()).toBeGreaterThan(acknowledged);
});

test('a frozen tmux server is taken for no death', async () => {
  const signal = await stage.signalTmux('SIGSTOP');
  try {
    await soon(stage.runnerLog).toContain('tmux server is not answering');
    await expectNothingLost();
  } finally {
    signal('SIGCONT');
  }
  await expectNothingLost();
  expect([stage.startsOf(working), await actionsOf(working, 'resume')]).toEqual([1, []]);
});

test('a tmux server that is killed three times is resumed twice, with the runner killed in between', async () => {
  for (const starts of [2, 3]) {
    await stage.signalTmux('SIGKILL');
    await soon(() => [failing, working].map(stage.startsOf)).toEqual([starts, starts]);
  }
  await stage.killRunner();
  await stage.signalTmux('SIGKILL');
  await stage.startRunner();
  for (const card of [failing, working]) await soon(async () => (await cardOf(card)).status).toBe('blocked');
  await soon(() => messagesAbout(working).length).toBe(1);
  await expectNothingLost();
  expect([failing, working].map(stage.startsOf)).toEqual([3, 3]);
});

test.each([
  ['the server', 'killServer'],
  ['the database', 'killDatabase'],
])('what escalates while %s lies killed is told once', async (what, kill) => {
  const card = await stage.run(`Asks without ${what}`);
  await soon(() => stage.promptsOf(card)).toBe(1);
  const [restart, refused] = [await stage[kill](), drafts.refused];
  const isEscalated = (line) => line.includes('"change":"escalated"') && line.includes(card.id);
  await soon(() => drafts.refused > refused && readFileSync(stage.journal, 'utf8').split('\n').some(isEscalated)).toBe(
    true,
  );
  await restart();
  await soon(() => messagesAbout(card).length).toBe(1);
  await expectNothingLost();
  expect(messagesAbout(card)).toHaveLength(1);
});

let interrupted;

test('a worker is killed between sending and marking', async () => {
  stage.receiver.answerNext({ status: 200, manner: 'hang' });
  interrupted = await stage.run('Asks as the worker dies');
  await soon(() => messagesAbout(interrupted).length).toBe(1);
  await (await stage.killWorker())();
  await expectNothingLost();
});

test('a flushed Redis loses no command', async () => {
  expect(Number(await stage.redis.ask('DBSIZE'))).toBeGreaterThan(0);
  await stage.redis.ask('FLUSHALL');
  await expectNothingLost();
});

test('on a full disk nothing is done that is not recorded, and the runner catches up by itself', async ({ skip }) => {
  skip(!stage.disk.canFill, 'Neither a tmpfs nor prlimit can be had here.');
  const card = await stage.run('Waits for a full disk');
  await soon(() => stage.promptsOf(card)).toBe(1);
  const isWaiting = async () => (await cardOf(noted.at(-1))).pending === 'note';
  stage.disk.fill(stage.runner.pid);
  try {
    writeFileSync(join(stage.sandbox.env.HOME, 'cue'), '');
    await soon(() => stage.tmux('capture-pane', '-p', '-t', `${card.id}-round-1:`)).toContain('API Error');
    // A write that waits for its runner in vain is acknowledged after five seconds.
    const taken = notes.acknowledged.length;
    await soon(async () => notes.acknowledged.length > taken && (await isWaiting())).toBe(true);
    const prompts = stage.promptsOf(card);
    const lines = readFileSync(stage.journal, 'utf8').split('\n');
    expect(prompts - 1).toBeLessThanOrEqual(
      lines.filter((line) => line.includes('"change":"acted"') && line.includes(card.id)).length,
    );
  } finally {
    stage.disk.free();
  }
  await soon(() => stage.promptsOf(card)).toBe(2);
  await expectNothingLost();
  expect(stage.runner.exitCode).toBe(null);
});

test('the dead worker’s message goes once more, under the same id, when its lease runs out', async () => {
  await soon(() => messagesAbout(interrupted).length).toBe(2);
  expect(new Set(messagesAbout(interrupted).map(({ headers }) => headers['webhook-id'])).size).toBe(1);
});

test('a connected runner that is revoked stops, and its agents and all that it reported remain', async () => {
  await expectNothingLost();
  const [panes, before] = [
    await stage.tmux('list-panes', '-a', '-F', '#{pane_pid} #{pane_dead}'),
    await cardOf(noted[0]),
  ];
  await stage.api.runners.revoke({ runner: stage.runnerId });
  expect(await stage.runner).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('was revoked') });
  expect(await stage.tmux('list-panes', '-a', '-F', '#{pane_pid} #{pane_dead}')).toBe(panes);
  expect((await cardOf(noted[0])).notes).toEqual(expect.arrayContaining(before.notes));
  await expect(stage.startRunner()).rejects.toThrow('revoked');
});
