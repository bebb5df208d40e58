export { getPush, subscribeDevice } from './devices.ts';
