export const githubRoutes = {};
