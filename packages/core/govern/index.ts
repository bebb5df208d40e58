export * from './breakers.ts';
export * from './capability.ts';
export * from './contract.ts';
export * from './loop-state.ts';
export * from './proof.ts';
export * from './task-loop.ts';
export * from './verification.ts';
export * from './wording.ts';
