export const telegramRoles = (_steward, _inputs) => ({});
