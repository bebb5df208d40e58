export type * from './agent.ts';
export * from './agents.ts';
export * from './headless/output.ts';
export * from './headless/program.ts';
export { guardFiles } from './opening.ts';
export * from './reading.ts';
export type { Request } from './request.ts';
