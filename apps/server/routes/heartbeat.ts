import * as features from '@steward/control';
import { returning, signedIn } from './binding.ts';

export const heartbeatHandlers = {
  get: signedIn.heartbeat.get.handler(returning(features.getHeartbeat)),
  set: signedIn.heartbeat.set.handler(returning(features.setHeartbeat)),
  remove: signedIn.heartbeat.remove.handler(returning(features.removeHeartbeat)),
};
