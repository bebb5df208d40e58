export { listNotifications, markNotifications } from './web/inbox.ts';
