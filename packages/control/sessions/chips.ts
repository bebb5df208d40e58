/** The few words on a slot or a run. */
import { type Chip, type Incident, incidentChip, type Run, type Slot } from '@steward/core';

const STATE_WORDS: Record<Slot['state'], string> = {
  working: 'Working',
  background: 'Background wait',
  idle: 'Idle',
  interrupted: 'Interrupted',
  question: 'Question',
  permission_prompt: 'Permission prompt',
  dialog: 'Dialog',
  api_error: 'API error',
  quota: 'Quota',
  session_ended: 'Ended',
  unknown: 'Unknown',
};

export function describeRun({ endedAt, exitCode, signal }: Run): string {
  if (endedAt === null) return 'Running';
  if (exitCode === 0) return 'Done';
  if (signal !== null) return `Ended by ${signal}`;
  return exitCode === null ? 'Ended' : `Exited with ${exitCode}`;
}

const chipOr = (incident: Incident | undefined, text: string): Chip =>
  incident ? incidentChip(incident) : { text, tone: 'neutral' };

export const slotChip = ({ state }: Slot, incident: Incident | undefined): Chip => chipOr(incident, STATE_WORDS[state]);
export const runChip = (run: Run, incident: Incident | undefined): Chip => chipOr(incident, describeRun(run));
