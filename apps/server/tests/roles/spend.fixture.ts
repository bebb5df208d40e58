import { NO_MEMBER, SIGNED_IN, VIEWERS } from './outcomes.fixture.ts';

export const spendRoles = (_steward, { here }) => ({
  'spend.get': [VIEWERS, here],
  'spend.csv': [VIEWERS, here],
  'budgets.get': [SIGNED_IN],
  'budgets.setCeiling': [NO_MEMBER, () => ({ usd: 5 })],
  'prices.list': [SIGNED_IN],
  'prices.set': [NO_MEMBER, () => ({ model: 'local', input: 0, output: 0 })],
  'prices.reset': [NO_MEMBER, () => ({ model: 'local' })],
});
