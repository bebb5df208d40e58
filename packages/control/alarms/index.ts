export { beatHeart, getHeartbeat, removeHeartbeat, setHeartbeat } from './heartbeat.ts';
export { reviewHosts } from './review.ts';
export { keepVigil } from './vigil.ts';
