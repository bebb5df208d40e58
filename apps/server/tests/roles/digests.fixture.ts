import { VIEWERS } from './outcomes.fixture.ts';

export const digestRoles = (_steward, { here }) => ({
  'digests.get': [VIEWERS, here],
});
