export { getTelegram, removeBot, setBot } from './bot.ts';
export { makeChatLink, makeGroupLink, unlinkChat } from './linking.ts';
export { startTelegram } from './worker.ts';
