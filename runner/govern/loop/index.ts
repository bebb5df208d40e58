export { ChangedSinceReview, governAck } from './ack.ts';
export type { Ending } from './ending.ts';
export { governRun } from './govern.ts';
export { Ledger } from './ledger.ts';
export { Locked } from './lock.ts';
export type { Progress } from './run.ts';
