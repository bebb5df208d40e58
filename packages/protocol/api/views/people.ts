/** People, their tokens and invitations, as the API returns them. */
import { z } from 'zod';
import { id, isoTime } from '../../fields.ts';
import { role } from './shared.ts';

export const meView = z.object({
  id,
  name: z.string(),
  /** Null until the owner chooses one. */
  email: z.string().nullable(),
  /** The person who runs this Steward. Only they can add a project, since that reaches into the host. */
  isOwner: z.boolean(),
  hasPassword: z.boolean(),
  /** The time zone of their digests and quiet hours. Null, until their browser tells it, means the server's. */
  zone: z.string().nullable(),
  /** Null unless away mode is on. */
  awaySince: isoTime.nullable(),
});
export type MeView = z.output<typeof meView>;

export const tokenView = z.object({ id, name: z.string(), createdAt: isoTime, lastUsedAt: isoTime.nullable() });
export type TokenView = z.output<typeof tokenView>;

export const memberView = z.object({ id, name: z.string(), email: z.string().nullable(), role });
export type MemberView = z.output<typeof memberView>;

export const invitationView = z.object({ id, role, createdAt: isoTime, expiresAt: isoTime });
export type InvitationView = z.output<typeof invitationView>;
