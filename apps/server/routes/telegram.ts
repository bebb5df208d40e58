export const telegramHandlers = {};
