export { type FolderLock, isListening, lockFolder } from './lock.ts';
export { shortPath } from './short-path.ts';
