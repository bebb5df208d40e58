import { AGENT_NAMES, AGENT_WORDS, PERMISSION_MODES, type PermissionMode } from '@steward/core';
import type { ReactNode } from 'react';
import { Code } from '../../ui/text.tsx';

export const SHIP_CONTENT_WORDS =
  'Shows the redacted tail of a stuck pane, and the output of a failed set-up, on the card. While it is off, no pane or transcript text leaves the host.';

export const MODE_WORDS: Record<PermissionMode, string> = {
  manual: 'Manual',
  acceptEdits: 'Accept edits',
  auto: 'Auto',
  plan: 'Plan',
  dontAsk: 'Don’t ask',
  bypassPermissions: 'Bypass permissions',
};

export const AGENT_OPTIONS = AGENT_NAMES.map((agent) => [agent, AGENT_WORDS[agent]] as const);
export const MODE_OPTIONS = PERMISSION_MODES.map((mode) => [mode, MODE_WORDS[mode]] as const);

export const describeRemote = (remote: string | null): ReactNode =>
  remote ? <Code>{remote}</Code> : 'None. Finished work stays on a local branch.';
