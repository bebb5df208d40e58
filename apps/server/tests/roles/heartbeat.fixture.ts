import { NO_MEMBER } from './outcomes.fixture.ts';

export const heartbeatRoles = (steward) => ({
  'heartbeat.get': [NO_MEMBER],
  'heartbeat.set': [NO_MEMBER, () => ({ url: `${steward.url}/livez` })],
  'heartbeat.remove': [NO_MEMBER],
});
