import type { AgentName } from '@steward/core';
import type { Agent } from './agent.ts';
import { claude } from './claude/index.ts';

export type * from './agent.ts';

export const AGENTS: Record<AgentName, Agent> = { claude };
