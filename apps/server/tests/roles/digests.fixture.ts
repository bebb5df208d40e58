import { sweepDigests } from '@steward/control';
import { hours } from '@steward/core';
import { SIGNED_IN, VIEWERS } from './outcomes.fixture.ts';

async function written({ control, owner, project }) {
  await sweepDigests(control, Date.now() + hours(25));
  return { id: (await owner.digests.get({ project: project.id })).id };
}

export const digestRoles = (steward, { here }) => ({
  'digests.get': [VIEWERS, here],
  'digests.list': [VIEWERS, here],
  'digests.open': [VIEWERS, () => written(steward)],
  'away.set': [SIGNED_IN, () => ({ on: false })],
  'away.check': [SIGNED_IN],
});
