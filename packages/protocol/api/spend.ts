export const spendRoutes = {};
