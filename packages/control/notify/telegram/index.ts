export { getTelegram, removeBot, setBot } from './bot.ts';
export { makeChatLink, makeGroupLink, unlinkChat } from './linking.ts';
export { readMiniBoard, readMiniCard } from './mini-app.ts';
export { startTelegram } from './worker.ts';
