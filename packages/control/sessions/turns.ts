import type { Prisma } from '@steward/db';

/** Each turn of a conversation is recorded as a run. Outside a world, that kind is a person's own word. */
export const TURNS = {
  record: { path: ['kind'], equals: 'conversation' },
  project: { duties: { some: { kind: 'world' } } },
} satisfies Prisma.RunWhereInput;

export const ANSWERED_TURNS: Prisma.RunWhereInput = { AND: [TURNS, { record: { path: ['exitCode'], equals: 0 } }] };
