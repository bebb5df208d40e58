export { markRedOnBase } from './base.ts';
export { noteBaseline } from './baseline.ts';
export { type Cleared, clear, unverified } from './cleared.ts';
export type { VerifyJob } from './job.ts';
export { iterationOf, verifyCandidate } from './verify.ts';
export { violationsIn } from './violations.ts';
export { repairNote } from './words.ts';
