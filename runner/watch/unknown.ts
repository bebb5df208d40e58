import { type Capture, UNKNOWN_SCREEN } from '@steward/core';
import type { Parts } from '../parts.ts';

/** Gives a subject's `unknown` incident its one line, once per episode. It returns at once. */
export function describeUnknown(parts: Parts, subjectId: string, capture: Capture): void {
  const incident = parts.incidents.live(subjectId);
  if (incident?.reason !== 'not_understood' || incident.note !== null) return;
  // The fixed sentence is also the record of the attempt, so a restart can lose a call and never repeat one.
  parts.incidents.amend(incident.id, { note: UNKNOWN_SCREEN });
  void parts.smallModel.describe(incident, capture);
}
