import { DUTY_KINDS, type DutyKind } from '@steward/core';
import type { DutyView } from '@steward/protocol';

type Group = { kind: DutyKind; duties: DutyView[] };

export const needsYou = ({ chip }: DutyView): boolean => chip.tone === 'needs_you';

/** By kind. What needs a person comes first in its group, and brings the group to the top. */
export function groupsOf(all: DutyView[]): Group[] {
  const ordered = all.toSorted((a, b) => Number(needsYou(b)) - Number(needsYou(a)));
  return DUTY_KINDS.map((kind) => ({ kind, duties: ordered.filter((duty) => duty.kind === kind) }))
    .filter(({ duties }) => duties.length > 0)
    .sort((a, b) => Number(b.duties.some(needsYou)) - Number(a.duties.some(needsYou)));
}

/** An address names a duty by its id, or by kind and name. The world needs no name. */
export const isNamed = ({ id, kind, name }: DutyView, wanted: string | null): boolean =>
  wanted === id || wanted === `${kind}:${name}` || (kind === 'world' && wanted?.split(':')[0] === kind);
