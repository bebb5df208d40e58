/** Whether an agent can work. Its own CLI is asked, which spends no token and so cannot know that a key was revoked. */
import { AGENTS, type Environment } from '@steward/agents';
import {
  AGENT_WORDS,
  type AgentName,
  describeHindrance,
  describeMinutes,
  type Hold,
  quoteWord,
  seconds,
  wholeMinutes,
} from '@steward/core';
import type { Check } from '@steward/protocol';
import { userOf } from '../host/agent-user.ts';
import { findProgram } from '../host/environment.ts';
import { spawn } from '../host/spawn.ts';

const TIMEOUT_MS = seconds(10);

/** Null when it cannot be told. */
export async function isLoggedIn(agent: AgentName, env: Environment): Promise<boolean | null> {
  const { login } = AGENTS[agent];
  return login.isIn(await spawn({ ...login.call(env), cwd: '/', timeoutMs: TIMEOUT_MS }), env);
}

/** `hold` is what the agent's sessions have run into, which its CLI does not know. */
export async function checkAgent(agent: AgentName, env: Environment, hold: Hold | null): Promise<Check> {
  const { command, login, homeVariable } = AGENTS[agent];
  const found = (ok: boolean, text: string): Check => ({ name: AGENT_WORDS[agent], ok, text });
  const missing = found(false, describeHindrance('agent_missing', '', agent));
  if (!(await findProgram(command, env))) return missing;
  if (agent === 'glm' && !env.ANTHROPIC_AUTH_TOKEN) return missing;

  const [user, own] = [userOf(env.HOME), env[homeVariable]];
  const inItsHome = [user && `sudo -iu ${user.name}`, own && `${homeVariable}=${quoteWord(own)}`, login.command]
    .filter(Boolean)
    .join(' ');
  const logIn =
    agent === 'glm'
      ? 'Put a good token in its file'
      : `Run \`${inItsHome}\`, or set its key${user ? ' and name it in execution.env' : ''}`;
  if (hold?.kind === 'logged_out') return found(false, `Its login or key was refused. ${logIn}, then retry the card.`);
  const isIn = await isLoggedIn(agent, env);
  if (isIn === null) return found(false, `Cannot tell whether it is logged in. Start \`${command}\` once, and look.`);
  if (!isIn) return found(false, `Not logged in. ${logIn}.`);

  const leftMs = hold?.kind === 'limited' ? (hold.until ?? Number.POSITIVE_INFINITY) - Date.now() : 0;
  if (leftMs <= 0) return found(true, 'Logged in.');
  const length = Number.isFinite(leftMs) ? ` for another ${describeMinutes(wholeMinutes(leftMs))}` : '';
  return found(
    false,
    `Logged in, but at its usage limit${length}. Its cards wait, unless you give them another agent.`,
  );
}
