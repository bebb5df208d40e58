/** A Steward with an outbox that does not pause, and a bot at the fake Telegram. */
import { startOutbox, startTelegram } from '@steward/control';
import { startFakeTelegram } from '@steward/testkit';
import { afterAll, afterEach, beforeAll, beforeEach } from 'vitest';
import { hashSecret } from '../../../packages/control/access/secrets.ts';
import { askingRound, escalate, incidentOf, resolve, revise, until } from './runner.fixture.ts';
import { shareSteward } from './steward.fixture.ts';

const QUICK = { gapMs: () => 0, editGapMs: 0, retryMs: 10 };

export function shareOutbox() {
  const steward = shareSteward();
  const live = new Map();
  let outboxes = [];
  let telegram;
  let ear;
  let count = 0;

  const world = {
    steward,
    start(pace = {}, control = steward.control) {
      outboxes.push(startOutbox(control, { ...QUICK, ...pace }));
    },
    async stop() {
      await Promise.all(outboxes.map((outbox) => outbox.stop()));
      outboxes = [];
    },

    /** Until nothing that is due waits for a channel that works. */
    idle: () =>
      until(async () => {
        const where = { pending: true, notBefore: { lte: new Date() }, channel: { problem: null } };
        return (await steward.prisma.post.count({ where })) === 0;
      }),

    /** A new member with a linked chat, which is empty. */
    async linked(role, project = steward.project) {
      const name = `Person${++count}`;
      const memberships = { create: { projectId: project.id, role } };
      const apiTokens = { create: { id: name, name, hash: hashSecret(name) } };
      const user = await steward.prisma.user.create({ data: { id: name, name, memberships, apiTokens } });
      const member = { ...user, api: steward.withToken(name) };
      const person = telegram.bot.person(name);
      person.open((await member.api.telegram.link()).url);
      await until(() => person.chat.messages.length > 0);
      person.chat.messages.length = 0;
      return Object.assign(person, { member, api: member.api });
    },

    async group(administrator) {
      const group = telegram.bot.group(`Group ${++count}`);
      administrator.open((await administrator.api.telegram.linkGroup({ project: steward.project.id })).url, group);
      await until(() => group.messages.length > 0);
      group.messages.length = 0;
      return group;
    },

    async escalate(incident, kind, reason) {
      const escalated = escalate(incident, kind, reason);
      live.set(escalated.id, escalated);
      return steward.runner.incident('escalated', escalated);
    },
    async stick(title, kind = 'silent', reason = 'no_activity', { project = steward.project, ...changes } = {}) {
      return world.escalate(incidentOf(await steward.startCard(project, title), changes), kind, reason);
    },
    async recover(...incidents) {
      for (const incident of incidents) {
        live.delete(incident.id);
        await steward.runner.incident('resolved', resolve(incident));
      }
    },
    async ask(title, ...questions) {
      const task = await steward.startCard(steward.project, title);
      return steward.runner.task(revise(task, 'asked', { rounds: [askingRound(...questions)] }));
    },
    /** What the runner was told about a card since it was run. */
    ordersFor: (id) =>
      steward.runner
        .commandsFor({ id })
        .map(({ order }) => order)
        .slice(1),
  };

  beforeAll(async () => {
    telegram = await startFakeTelegram();
    Object.assign(world, { bot: telegram.bot });
    steward.control.telegramApi = telegram.url;
    await steward.owner.telegram.setBot({ token: telegram.bot.token });
    ear = startTelegram(steward.control);
  });
  beforeEach(() => world.start());
  // A cause is shared between projects, so none is left open for the next test to join.
  afterEach(async () => {
    await world.stop();
    await steward.prisma.channel.deleteMany();
    if (steward.control.links.size === 0) await steward.runner.connect();
    await world.recover(...live.values());
    telegram.bot.heal();
  });
  afterAll(async () => {
    await ear.stop();
    await telegram.close();
  });
  return world;
}
