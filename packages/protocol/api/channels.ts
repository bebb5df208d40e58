export const channelRoutes = {};
