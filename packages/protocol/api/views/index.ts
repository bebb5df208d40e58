export * from './cards.ts';
export * from './news.ts';
export * from './people.ts';
export * from './projects.ts';
export * from './sessions.ts';
