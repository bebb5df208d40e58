export { backUp } from './backup/dump.ts';
export { readHeader } from './backup/file.ts';
export { type Backup, openBackup, type Restored, restore } from './backup/restore.ts';
export type { Shelf } from './backup/shelf.ts';
export { type Database, openDatabase } from './connect.ts';
export { startEmbeddedDatabase } from './embedded/supervisor.ts';
export { visitEmbeddedDatabase } from './embedded/visit.ts';
export * from './generated/client.ts';
export { migrate } from './migrate.ts';
