/** A demo is a whole Steward in a scratch folder. The command that runs this process says which side of one it is on. */
import type { Instant } from '@steward/core';
import { agentName, type DemoView, isLoopbackUrl } from '@steward/protocol';
import { z } from 'zod';
import type { Caller } from '../access/caller.ts';
import type { Control } from '../control.ts';
import { Refusal } from '../refusal.ts';
import { iso } from '../store.ts';

export type Demo =
  | { side: 'inside'; endsAt: Instant | null; returnUrl: string | null; end(): void }
  /** `open` starts one unless one runs, and gives a sign-in link. Its errors are fit to show. */
  | { side: 'outside'; open(returnUrl: string): Promise<string> };

const REAL_ONE = 'Use your own Steward, from `steward up`, for that.';
const ONE_PROJECT = `The demo has its own project and takes no other. ${REAL_ONE}`;
const NO_MESSAGES = `The demo sends nothing beyond itself. ${REAL_ONE}`;
const ONE_AGENT = `The demo’s scripted agent stands in for Claude Code only. ${REAL_ONE}`;
const CHOOSING_AN_AGENT = ['tasks.create', 'tasks.edit', 'cards.createSeveral', 'projects.set'];
const ADDING_A_PROJECT = ['projects.inspect', 'projects.add'];
const REACHING_OUT = [
  'pairings.create',
  'channels.addWebhook',
  'telegram.setBot',
  'push.subscribe',
  'heartbeat.set',
  'bills.setKey',
  'bills.check',
];

const otherAgent = z.object({ agent: agentName.refine((name) => name !== 'claude') });

export function getDemo({ demo }: Control): DemoView {
  if (demo?.side !== 'inside') return { isDemo: false, canStart: demo !== undefined, endsAt: null, returnUrl: null };
  const { endsAt, returnUrl } = demo;
  return { isDemo: true, canStart: false, endsAt: endsAt === null ? null : iso(endsAt), returnUrl };
}

function requireOwnerTo(verb: 'start' | 'end', { isOwner }: Caller): void {
  if (!isOwner) throw new Refusal('FORBIDDEN', `Only the owner of this Steward can ${verb} a demo. Ask them.`);
}

export async function startDemo({ demo }: Control, caller: Caller, serverUrl: string): Promise<{ signInUrl: string }> {
  requireOwnerTo('start', caller);
  if (demo?.side !== 'outside') {
    throw new Refusal('CONFLICT', 'This server cannot start a demo. Run `steward demo` in a terminal.');
  }
  if (!isLoopbackUrl(serverUrl)) {
    throw new Refusal('CONFLICT', 'A demo opens only on the machine that runs it. Run `steward demo` on yours.');
  }
  try {
    return { signInUrl: await demo.open(serverUrl) };
  } catch (error) {
    throw new Refusal('SERVICE_UNAVAILABLE', (error as Error).message);
  }
}

export async function endDemo({ demo }: Control, caller: Caller): Promise<void> {
  requireOwnerTo('end', caller);
  if (demo?.side !== 'inside') throw new Refusal('CONFLICT', 'This Steward is not a demo. End one from its own page.');
  demo.end();
}

/** Keeps a demo from the host's repositories, its agents and the network. `route` is the contract's name for it. */
export async function confineDemo({ demo, prisma }: Control, route: string, input?: unknown): Promise<void> {
  if (demo?.side !== 'inside') return;
  if (CHOOSING_AN_AGENT.includes(route) && otherAgent.safeParse(input).success)
    throw new Refusal('FORBIDDEN', ONE_AGENT);
  if (REACHING_OUT.includes(route)) throw new Refusal('FORBIDDEN', NO_MESSAGES);
  // It adds its own through these routes, before anyone can sign in.
  if (ADDING_A_PROJECT.includes(route) && (await prisma.project.count()) > 0) {
    throw new Refusal('FORBIDDEN', ONE_PROJECT);
  }
}
