/** The board as a Mini App. Its reader is checked afresh on every call, and is given no session and no token. */
import type { CardDetail, MiniBoard } from '@steward/protocol';
import type { Caller } from '../../access/caller.ts';
import { inProjects, membershipsOf } from '../../access/roles.ts';
import { unseal } from '../../access/sealed.ts';
import { UNFINISHED } from '../../cards/card.ts';
import { getCard, viewCards } from '../../cards/views.ts';
import type { Control } from '../../control.ts';
import { settingsOf } from '../../projects/settings.ts';
import { Refusal } from '../../refusal.ts';
import { readInitData } from './init-data.ts';
import { callerOf } from './places.ts';

const DONE_SHOWN = 20;

const REFUSALS = {
  unsigned: 'This page opens only from Telegram. Send /board to Steward’s bot.',
  expired: 'The board stays open for an hour. Close it, and open it again.',
  unlinked: 'This Telegram account is not linked to Steward. Sign in to Steward, and link it under Channels.',
};

async function readerOf(control: Control, initData: string): Promise<Caller> {
  const bot = await control.prisma.telegramBot.findFirst();
  const token = bot && unseal(control.secret, bot.sealedToken);
  const who = token ? readInitData(initData, token, Date.now()) : 'unsigned';
  const reader = typeof who === 'number' ? ((await callerOf(control, who)) ?? 'unlinked') : who;
  if (typeof reader === 'string') throw new Refusal('FORBIDDEN', REFUSALS[reader]);
  return reader;
}

export async function readMiniBoard(control: Control, { initData }: { initData: string }): Promise<MiniBoard> {
  const { prisma } = control;
  const memberships = await membershipsOf(prisma, await readerOf(control, initData));
  const asViewer = memberships.map((project) => ({ ...project, role: 'viewer' as const }));
  const done = await prisma.card.findMany({
    where: { ...inProjects(asViewer), status: 'done' },
    select: { id: true },
    orderBy: { updatedAt: 'desc' },
    take: DONE_SHOWN,
  });
  const where = { id: { in: asViewer.map(({ id }) => id) } };
  const projects = await prisma.project.findMany({ where, orderBy: { name: 'asc' } });
  return {
    projects: projects.map((row) => ({ id: row.id, name: row.name, paused: settingsOf(row).paused })),
    cards: await viewCards(prisma, asViewer, { OR: [UNFINISHED, { id: { in: done.map(({ id }) => id) } }] }),
  };
}

export async function readMiniCard(
  control: Control,
  { initData, id }: { initData: string; id: string },
): Promise<CardDetail> {
  return { ...(await getCard(control, await readerOf(control, initData), { id })), verbs: [] };
}
