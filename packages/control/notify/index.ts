export { listChannels, removeChannel, testChannel } from './manage.ts';
export { startOutbox } from './outbox/loop.ts';
export { getPreferences, muteProject, setQuietHours } from './preferences.ts';
export { listNotifications, markNotifications } from './web/inbox.ts';
export { addWebhook } from './webhook/add.ts';
