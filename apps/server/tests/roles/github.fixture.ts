export const githubRoles = (_steward, _inputs) => ({});
