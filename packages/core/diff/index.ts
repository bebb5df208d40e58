export * from './diff.ts';
export * from './files.ts';
export * from './review.ts';
