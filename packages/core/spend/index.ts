export * from './bills.ts';
export * from './budget.ts';
export * from './cost.ts';
export * from './prices.ts';
export * from './wording.ts';
