export { setAway } from './away.ts';
export { runChecks } from './checks.ts';
export { getDigest, listDigests, openDigest } from './read.ts';
export { sweepDigests } from './sweep.ts';
