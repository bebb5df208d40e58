export const spendRoles = (_steward, _inputs) => ({});
