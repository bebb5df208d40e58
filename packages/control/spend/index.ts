export { getBudgets, setCeiling } from './budgets.ts';
export { exportSpend } from './csv.ts';
export { listPrices, resetPrice, setPrice } from './prices.ts';
export { getSpend } from './report.ts';
export { reviewBudgets } from './review.ts';
