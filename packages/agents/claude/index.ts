import type { Agent } from '../agent.ts';
import { trusting, trusts } from './config.ts';
import { converse } from './converse.ts';
import { follow } from './follow.ts';
import { headless } from './headless.ts';
import { COMMAND, launch } from './launch.ts';
import { login } from './login.ts';
import { oneLine } from './one-line.ts';
import { isSession } from './process.ts';
import { progress } from './progress.ts';
import { holdsOnly, read } from './read.ts';
import { request } from './request.ts';
import { canResume, transcriptOf } from './transcripts.ts';
import { why } from './why.ts';

export const claude: Agent = {
  command: COMMAND,
  read,
  progress,
  holdsOnly,
  request,
  launch,
  follow,
  headless,
  login,
  oneLine,
  converse,
  trusts,
  trusting,
  homeVariable: 'CLAUDE_CONFIG_DIR',
  canResume,
  transcriptOf,
  isSession,
  why,
};
