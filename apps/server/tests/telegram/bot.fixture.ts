/** A Steward whose every test begins with a bot of its own, a poller, an outbox, and the owner linked as Ann. */
import { startOutbox, startTelegram } from '@steward/control';
import { startFakeTelegram } from '@steward/testkit';
import { afterAll, afterEach, beforeAll, beforeEach } from 'vitest';
import { askingRound, escalate, incidentOf, revise, until } from '../runner.fixture.ts';
import { shareSteward } from '../steward.fixture.ts';

export const PACE = { leaseMs: 30_000, pollSeconds: 1, retryMs: 10, gapMs: 0 };

/** The bot's next message in `chat` after `act`. */
export async function nextIn(chat, act) {
  const seen = chat.messages.length;
  await act();
  await until(() => chat.messages.length > seen);
  return chat.messages[seen];
}

/** What the bot answers. */
export const say = async (person, text, where = {}) =>
  (await nextIn(where.chat ?? person.chat, () => person.send(text, where))).text;

export function shareBot() {
  const steward = shareSteward();
  let running = [];

  const world = {
    steward,
    startPoller(control = steward.control, pace = PACE) {
      const poller = startTelegram(control, pace);
      running.push(poller);
      return poller;
    },
    async link(person, api) {
      const { url } = await api.telegram.link();
      return (await nextIn(person.chat, () => person.open(url))).text;
    },
    /** A new member of the project, linked. */
    async linked(name, role, project = steward.project) {
      const { api } = await steward.addMember(project, role);
      const person = world.bot.person(name);
      await world.link(person, api);
      return Object.assign(person, { api });
    },
    async addGroup(chat, { project = steward.project, topicId = null } = {}) {
      const { command } = await steward.owner.telegram.linkGroup({ project: project.id });
      world.ann.addBot(chat);
      await say(world.ann, command, { chat, topicId });
      return chat;
    },
    async ask(question, project = steward.project) {
      const task = await steward.startCard(project);
      return steward.runner.task(revise(task, 'asked', { rounds: [askingRound(question)] }));
    },
    async escalate(title) {
      const incident = incidentOf(await steward.startCard(steward.project, title));
      return steward.runner.incident('escalated', escalate(incident, 'silent', 'no_activity'));
    },
    /** Resolves once the bot has dealt with all that it was told, so that its silence means something. */
    settled: () =>
      until(
        async () =>
          world.bot.updates.waiting.length === 0 &&
          (await steward.prisma.telegramUpdate.findMany()).every(({ heard }) => heard === null) &&
          (await steward.prisma.telegramAnswer.count()) === 0,
      ),
    botProblem: async () => (await steward.owner.telegram.get()).bot.problem,
    chatProblem: async () => (await steward.owner.telegram.get()).chat.problem,
  };

  beforeAll(async () => {
    world.telegram = await startFakeTelegram();
    steward.control.telegramApi = world.telegram.url;
  });
  beforeEach(async () => {
    world.bot = world.telegram.addBot('night_bot');
    await steward.owner.telegram.setBot({ token: world.bot.token });
    running = [startOutbox(steward.control, { gapMs: () => 0, editGapMs: 0, retryMs: 10 })];
    world.poller = world.startPoller();
    world.ann = world.bot.person('Ann');
    await world.link(world.ann, steward.owner);
  });
  afterEach(async () => {
    await Promise.all(running.map((each) => each.stop()));
    await steward.owner.telegram.removeBot();
  });
  afterAll(() => world.telegram.close());
  return world;
}
