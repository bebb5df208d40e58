export const telegramRoutes = {};
