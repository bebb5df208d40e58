import { sweepDigests } from '@steward/control';
import { minutes } from '@steward/core';
import { afterEach, beforeEach } from 'vitest';
import { plainText } from '../../../packages/control/notify/message.ts';
import { askingRound, revise } from './runner.fixture.ts';

export const lines = (section) => section.map(({ title, text }) => `${title}: ${text}`);

export const minuteSoon = () => Math.floor(Date.now() / minutes(1)) * minutes(1) + minutes(5);

/** A channel that nothing carries to. Returns a way to read the digests in its outbox. */
export async function addListener({ prisma }, owner) {
  const id = `channel-${await prisma.channel.count()}`;
  await prisma.channel.create({ data: { id, kind: 'telegram', name: id, place: id, address: {}, ...owner } });
  return async () => {
    const where = { channelId: id, key: { startsWith: 'digest:' } };
    const posts = await prisma.post.findMany({ where, orderBy: { notBefore: 'asc' } });
    return posts.map(({ message }) => ({ ...message, text: plainText(message.lines) }));
  };
}

/** The owner lives in UTC, and only the projects of the test in hand have digests. */
export function digestTools(steward) {
  const set = (settings) => steward.owner.projects.set({ project: steward.project.id, ...settings });
  let answers;
  beforeEach(async () => {
    answers = { ...steward.runner.answers };
    await steward.owner.me.update({ zone: 'UTC' });
  });
  afterEach(async () => {
    steward.runner.answers = answers;
    await steward.prisma.channel.deleteMany();
    await steward.prisma.lapse.deleteMany();
    await steward.prisma.member.deleteMany();
  });
  return {
    set,
    digest: (preview) => steward.owner.digests.get({ project: steward.project.id, preview }),
    sweep: (now, patience) => sweepDigests(steward.control, now, patience),
    async dueSoon() {
      const due = minuteSoon();
      await set({ digestTime: new Date(due).toISOString().slice(11, 16) });
      return due;
    },
    async ask(title, question) {
      const card = await steward.startCard(steward.project, title);
      return steward.runner.task(revise(card, 'asked', { rounds: [askingRound(question)] }));
    },
    async listenAs(who, zone) {
      const { id: userId } = await steward.owner.me.get();
      return addListener(steward, who === 'owner' ? { userId } : { projectId: steward.project.id, zone });
    },
  };
}
