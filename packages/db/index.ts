export { type Database, openDatabase } from './connect.ts';
export { type FolderLock, lockFolder } from './embedded/lock.ts';
export { type EmbeddedDatabase, startEmbeddedDatabase } from './embedded/supervisor.ts';
export * from './generated/client.ts';
export { migrate } from './migrate.ts';
export { DatabaseProblem } from './problem.ts';
