export * from './api/contract.ts';
export * from './api/views.ts';
export * from './fields.ts';
export * from './link.ts';
export * from './records.ts';
