import type { Parts } from '../parts.ts';
import type { Tender } from './tender.ts';

export const tendersOf = (parts: Parts): Tender[] => [
  // One for each kind.
];
