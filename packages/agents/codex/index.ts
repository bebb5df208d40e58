import type { Agent } from '../agent.ts';
import { isSession } from './command-line.ts';
import { trusting, trusts } from './config.ts';
import { converse } from './converse.ts';
import { follow } from './follow.ts';
import { headless } from './headless.ts';
import { COMMAND, launch } from './launch.ts';
import { login } from './login.ts';
import { progress } from './progress.ts';
import { holdsOnly, read, why } from './read.ts';
import { request } from './request.ts';
import { canResume, transcriptOf } from './rollout.ts';

export const codex: Agent = {
  command: COMMAND,
  isSession,
  read,
  why,
  progress,
  holdsOnly,
  request,
  launch,
  follow,
  headless,
  login,
  converse,
  trusts,
  trusting,
  homeVariable: 'CODEX_HOME',
  canResume,
  transcriptOf,
};
