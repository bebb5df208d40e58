import { DUTY_KINDS, TONES } from '@steward/core';
import { z } from 'zod';
import { commit, id, isoTime } from '../fields.ts';
import { targetRef } from '../standing/duty.ts';
import { inProject, name, projectRef, route, runnerChoice, taskRef } from './route.ts';
import { incidentView } from './views/index.ts';

const label = z.string();

export const dutyView = z.object({
  id,
  kind: z.enum(DUTY_KINDS),
  name: z.string(),
  project: projectRef,
  /** While it is not connected, the rest is as it was last heard. */
  runner: z.object({ id, name: z.string(), connected: z.boolean() }),
  chip: z.object({ text: z.string(), tone: z.enum(TONES) }),
  /** What it is set to do. */
  purpose: z.string(),
  /** What happened last. */
  line: z.string().nullable(),
  facts: z.array(
    z.union([z.object({ label, text: z.string() }), z.object({ label, commit }), z.object({ label, time: isoTime })]),
  ),
  /** Its newest card. */
  task: taskRef.nullable(),
  incident: incidentView.nullable(),
});
export type DutyView = z.output<typeof dutyView>;

/** `runner` is needed only where several have a duty of this name. */
const named = inProject.extend({ name, runner: runnerChoice.optional() });
const outcome = z.object({ line: z.string() });

export const dutyRoutes = {
  duties: {
    list: route('GET', '/duties', 'List standing work: targets, probes, rhythms, procedures and the world')
      .input(inProject.partial())
      .output(z.array(dutyView)),
    run: route('POST', '/projects/{project}/duties/{name}/run', 'Run one piece of standing work now')
      .input(named.extend({ kind: z.enum(DUTY_KINDS).optional() }))
      .output(outcome),
    retarget: route(
      'PUT',
      '/projects/{project}/targets/{name}/ref',
      'Point a target at another ref, or with null at its own',
    )
      .input(named.extend({ ref: targetRef.nullable() }))
      .output(outcome),
  },
};
