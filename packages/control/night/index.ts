export { getNight } from './night.ts';
