import type { Parts } from '../parts.ts';
import { Probes } from '../probes/probes.ts';
import type { Tender } from './tender.ts';

export const tendersOf = (parts: Parts): Tender[] => [new Probes(parts)];
