export * from './board.ts';
export * from './incident.ts';
export * from './limits.ts';
export * from './reading.ts';
export * from './settings.ts';
export * from './task.ts';
export * from './time.ts';
export * from './wording.ts';
