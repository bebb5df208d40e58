/** What every view is written with. Scripts rely on the views' fields, so they are only ever added to. */
import { AGENT_NAMES, ROLES, TONES, UNWATCHED_CAUSES } from '@steward/core';
import { z } from 'zod';
import { id, isoTime } from '../../fields.ts';

export const role = z.enum(ROLES);

export const runnerRef = z.object({ id, name: z.string(), connected: z.boolean() });
export const chip = z.object({ text: z.string(), tone: z.enum(TONES) });
export const agent = z.enum(AGENT_NAMES);
/** Set while its runner is out of touch, so that what it shows may no longer be true. `runner` is a name. */
export const unwatched = z.object({ cause: z.enum(UNWATCHED_CAUSES), runner: z.string(), since: isoTime }).nullable();

export const named = runnerRef.omit({ connected: true });
