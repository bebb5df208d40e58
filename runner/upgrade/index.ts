export type { Installation } from './installation.ts';
export { journalIdIn } from './known-as.ts';
export { archiveIn, Versions } from './versions.ts';
