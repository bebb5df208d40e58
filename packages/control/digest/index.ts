export { getDigest } from './read.ts';
export { sweepDigests } from './sweep.ts';
