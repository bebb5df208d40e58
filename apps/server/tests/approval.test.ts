import { DOUBT_WORDS, PROMPT_IS_GONE, PROMPT_STAYS_ON_HOST } from '@steward/core';
import { beforeEach, expect, test } from 'vitest';
import { shareOutbox } from './outbox.fixture.ts';
import { refusalOf } from './steward.fixture.ts';

const world = shareOutbox();
const { steward, idle, linked } = world;
const KIND = 'permission_prompt';
let asked;

const promptOf = (id, changes = {}) => ({ id, digest: id, text: 'rm <a> && b', doubts: [], answer: null, ...changes });
const stickOn = (prompt) => world.stick('Clean up', KIND, KIND, { prompt });
const goOn = (incident, prompt) => world.escalate({ ...incident, prompt }, KIND, KIND);
const ship = (shipContent) => steward.owner.projects.set({ project: steward.project.id, shipContent });

async function newest({ chat }) {
  await idle();
  return { ...chat.messages.at(-1) };
}

beforeEach(async () => {
  asked = [];
  steward.runner.answers.answer_prompt = (request) => {
    asked.push(request);
    return { refusal: null, confirmed: true };
  };
  await ship(true);
});

test('a press answers the prompt that its message shows, under the person’s name, and never the next', async () => {
  const [ann, viewer] = [await linked('operator'), await linked('viewer')];
  const by = ann.member.name;
  const incident = await stickOn(promptOf('first'));
  const [hers, theirs] = [await newest(ann), await newest(viewer)];
  expect(hers.text).toContain('rm <a> && b');
  expect([hers.buttons.slice(0, 2), theirs.buttons]).toEqual([['Approve once', 'Deny'], ['Snooze 1 h']]);

  expect(await ann.press(hers, 'Approve once')).toBe('Approved once.');
  for (const result of ['attempted', 'taken']) {
    const answer = { choice: 'approve', by, at: Date.now(), result };
    await steward.runner.incident('updated', { ...incident, prompt: promptOf('first', { answer }) });
  }
  expect(await ann.press(hers, 'Deny')).toContain(`${by} has already approved it`);

  await goOn(incident, promptOf('second'));
  await idle();
  expect(await ann.press(hers, 'Approve once')).toMatch(/^That no longer applies/);
  expect(ann.chat.messages).toMatchObject([
    { text: expect.stringContaining(`→ ${by} approved it once`), buttons: [] },
    { silent: false, buttons: expect.arrayContaining(['Approve once']) },
  ]);
  expect(asked).toEqual([{ ask: 'answer_prompt', taskId: incident.taskId, promptId: 'first', choice: 'approve', by }]);
  const { entries } = await steward.owner.activity.list({ project: steward.project.id, event: 'prompt_answered' });
  expect(entries).toMatchObject([{ by, text: 'Approved a permission prompt once' }]);
});

test('in a group, the role of the person who presses decides', async () => {
  const [ann, viewer] = [await linked('administrator'), await linked('viewer')];
  const chat = await world.group(ann);
  await stickOn(promptOf('shared'));
  const message = await newest({ chat });
  expect(await viewer.press(message, 'Approve once')).toMatch(/operator/i);
  expect(await ann.press(message, 'Deny')).toMatch(/^Denied/);
  expect(asked).toMatchObject([{ choice: 'deny', by: ann.member.name }]);
});

test('what was not shown whole can only be denied', async () => {
  const ann = await linked('operator');
  const incident = await stickOn(promptOf('long', { text: 'echo &\n'.repeat(400) }));
  const id = incident.taskId;
  const message = await newest(ann);
  expect(message.buttons).not.toContain('Approve once');
  const forged = { ...message, data: message.data.map((data) => data.replace('deny', 'approve')) };
  expect(await ann.press(forged, 'Deny')).toContain('too long to show whole here');
  expect((await ann.api.prompts.get({ id })).prompt.choices).toEqual(['approve', 'deny']);

  await goOn(incident, promptOf('cut', { doubts: ['cut'] }));
  expect((await ann.api.prompts.get({ id })).prompt).toMatchObject({ choices: ['deny'], warnings: [DOUBT_WORDS.cut] });
  const refusal = await refusalOf(ann.api.prompts.answer({ id, promptId: 'cut', choice: 'approve' }));
  expect([refusal, asked]).toEqual([`409 ${DOUBT_WORDS.cut}`, []]);
});

test('a stale answer, a refusal by the runner, a project that stopped shipping and a lost link each say why', async () => {
  const { taskId: id } = await stickOn(promptOf('open'));
  const approve = (promptId) => refusalOf(steward.owner.prompts.answer({ id, promptId, choice: 'approve' }));
  expect(await approve('earlier')).toBe(`409 ${PROMPT_IS_GONE}`);
  await ship(false);
  expect(await approve('open')).toBe(`409 ${PROMPT_STAYS_ON_HOST}`);
  expect((await steward.owner.prompts.get({ id })).prompt).toMatchObject({ shipped: false, text: null, choices: [] });
  expect(asked).toEqual([]);

  await ship(true);
  steward.runner.answers.answer_prompt = () => ({ refusal: 'Bob has control.', confirmed: false });
  expect(await approve('open')).toBe('409 Bob has control.');
  steward.runner.answers.answer_prompt = () => new Promise(() => steward.disconnectRunner());
  expect(await approve('open')).toMatch(/^503 The runner did not say whether it sent the key/);
  expect(await approve('open')).toMatch(/^503 Its runner is not connected/);
});
