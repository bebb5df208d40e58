export * from './chat.ts';
export * from './control-plane.ts';
export * from './github.ts';
export * from './model.ts';
export * from './sandbox.ts';
export * from './steps.ts';
export * from './telegram.ts';
export * from './webhook.ts';
