import type { Parts } from '../parts.ts';
import { Probes } from '../probes/probes.ts';
import { Procedures } from '../procedures/procedures.ts';
import { Rhythms } from '../rhythms/rhythms.ts';
import { Targets } from '../targets/targets.ts';
import { Worlds } from '../world/tender.ts';
import type { Tender } from './tender.ts';

export const tendersOf = (parts: Parts): Tender[] => [
  new Targets(parts),
  new Probes(parts),
  new Worlds(parts),
  new Procedures(parts),
  new Rhythms(parts),
];
