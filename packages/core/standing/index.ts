export * from './duty.ts';
export * from './origin.ts';
export * from './probe.ts';
export * from './providers.ts';
export * from './repair.ts';
export * from './span.ts';
export * from './standing.ts';
