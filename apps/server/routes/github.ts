export const githubHandlers = {};
