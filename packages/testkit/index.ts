export * from './model.ts';
export * from './sandbox.ts';
export * from './steps.ts';
