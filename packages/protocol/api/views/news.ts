/** Activity, notifications and live changes, as the API returns them. */
import { z } from 'zod';
import { id, isoTime } from '../../fields.ts';
import { projectRef, taskRef } from '../route.ts';

export const ACTIVITY_TYPES = ['steward', 'card', 'project'] as const;
/** The events of type `steward`. A card's are the task changes and `created`; a project's are about settings and members. */
export const STEWARD_EVENTS = ['opened', 'action_taken', 'needs_you', 'resolved'] as const;

export const activityView = z.object({
  id: z.string(),
  at: isoTime,
  type: z.enum(ACTIVITY_TYPES),
  event: z.string(),
  text: z.string(),
  /** A person's name, or null for Steward and the agent. */
  by: z.string().nullable(),
  project: projectRef,
  task: taskRef.nullable(),
  incidentId: id.nullable(),
  /** The slot, run or duty that it is about, if it is about no card. */
  session: z.object({ id, name: z.string() }).nullable(),
  /** Set when that is a duty. */
  dutyId: id.nullable(),
});
export type ActivityView = z.output<typeof activityView>;

export const notificationView = z.object({
  id,
  at: isoTime,
  text: z.string(),
  read: z.boolean(),
  /** Whether what it told of is over. */
  settled: z.boolean(),
  /** The first of its projects that the reader is in. */
  project: projectRef,
  /** Null when it covers several sessions, or a slot or run. */
  task: taskRef.nullable(),
  /** Where it leads in the web app. */
  path: z.string(),
  /** The incidents that it covers, of those that the reader may see. */
  incidentIds: z.array(id),
  /** Shown after the text, in the reader's own zone. */
  resetsAt: isoTime.nullable(),
  /** How many of them Continue all would reach for this reader. */
  continuable: z.number(),
});
export type NotificationView = z.output<typeof notificationView>;

/** Tells a browser what to fetch again. `hello` opens every stream and `ping` keeps it open. */
export const liveEvent = z.object({
  topic: z.enum(['hello', 'ping', 'tasks', 'project', 'notifications', 'channels', 'spend', 'runners', 'me']),
  projectId: id.nullable(),
});
export type LiveEvent = z.output<typeof liveEvent>;
