export { checkBills, getBills, removeAdminKey, setAdminKey } from './bills.ts';
export { sweepBills } from './check.ts';
