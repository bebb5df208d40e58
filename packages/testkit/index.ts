export * from './model.ts';
export { REPLY_USAGE } from './respond.ts';
export * from './sandbox.ts';
export * from './steps.ts';
