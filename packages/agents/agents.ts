import type { AgentName } from '@steward/core';
import type { Agent } from './agent.ts';
import { claude } from './claude/index.ts';
import { codex } from './codex/index.ts';

/** GLM is Claude Code with a home and a token of its own. */
export const AGENTS: Record<AgentName, Agent> = { claude, codex, glm: claude };
