export const channelRoles = (_steward, _inputs) => ({});
