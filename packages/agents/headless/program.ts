import { basename } from 'node:path';
import type { AgentName } from '@steward/core';

/** The agent CLI that an argv starts, itself or through Node. */
export function agentStartedBy([first = '', second = '']: string[]): AgentName | null {
  const name = basename(/^(node|bun)$/.test(basename(first)) ? second : first).replace(/\.(js|exe)$/, '');
  return name === 'claude' || name === 'codex' ? name : null;
}
