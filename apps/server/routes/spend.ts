export const spendHandlers = {};
