export { type Database, openDatabase } from './connect.ts';
export { type FolderLock, lockFolder } from './embedded/lock.ts';
export { startEmbeddedDatabase } from './embedded/supervisor.ts';
export * from './generated/client.ts';
export { migrate } from './migrate.ts';
