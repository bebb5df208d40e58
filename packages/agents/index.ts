export type * from './agent.ts';
export * from './agents.ts';
export * from './reading.ts';
