export * from './breakers.ts';
export * from './contract.ts';
export * from './proof.ts';
export * from './task-loop.ts';
export * from './verification.ts';
