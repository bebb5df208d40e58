import type { SessionView } from '@steward/protocol';
import type { Control } from '../control.ts';

export type RunnerRef = { id: string; name: string };

export const viewRunner = ({ links }: Control, { id, name }: RunnerRef): SessionView['runner'] => ({
  id,
  name,
  connected: links.has(id),
});
