/** Projects and their checkouts, as the API returns them. */
import { HINDRANCES } from '@steward/core';
import { z } from 'zod';
import { settings } from '../../fields.ts';
import { forgeRecord } from '../../forge.ts';
import { proposal } from '../../records.ts';
import { projectRef } from '../route.ts';
import { agent, named, role, runnerRef } from './shared.ts';

/** `problem` is why the last exchange with it failed. */
export const taskRemoteView = z.object({ address: z.string(), problem: z.string().nullable() });
export type TaskRemoteView = z.output<typeof taskRemoteView>;

export const checkoutView = z.object({
  runner: runnerRef,
  path: z.string(),
  remote: z.string().nullable(),
  baseBranch: z.string(),
  setup: z.array(z.string()),
  copy: z.array(z.string()),
  /** Whether runner.yaml lets `publish: direct` take effect here. */
  allowDirect: z.boolean(),
  /** Its repository on GitHub, if it is there. */
  forge: forgeRecord.nullable(),
  taskRemote: taskRemoteView.nullable(),
  /** The Unix user that agents run as. Absent where that is the runner's own. */
  agentUser: z.string().optional(),
  providers: z.object({ agents: z.array(agent), fallback: z.boolean() }).optional(),
  /** What keeps the project's own agent, or a queued card's, from starting. */
  hindrance: z.object({ kind: z.enum(HINDRANCES), instruction: z.string() }).nullable(),
});
export type CheckoutView = z.output<typeof checkoutView>;

export const projectView = projectRef.extend({
  /** The reader's own role. */
  role,
  settings,
  checkouts: z.array(checkoutView),
  needsYou: z.number(),
});
export type ProjectView = z.output<typeof projectView>;

/** `joins` is the project with the same remote, which the checkout would be added to. */
export const proposalView = proposal.extend({ runner: named, joins: projectRef.nullable() });
export type ProposalView = z.output<typeof proposalView>;
