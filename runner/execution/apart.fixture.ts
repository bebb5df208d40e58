/** A sandbox whose agents run as a second user that every Unix has, so that the tests change no system file. */
import { execFileSync } from 'node:child_process';
import { chmodSync, cpSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';

export const AGENT_USER = 'nobody';
const FOR_THE_FAKE_MODEL = /^(ANTHROPIC_|CLAUDE_CODE_|DISABLE_|FAKE_MODEL_KEY|GIT_CONFIG_NOSYSTEM)/;

export const uidOfAgents = () => Number(execFileSync('id', ['-u', AGENT_USER]));

/** Returns the `execution` of its runner.yaml. */
export function setApart({ root, env }) {
  if (process.getuid() !== 0) throw new Error('Only root can switch user. Run the tests of `execution.user` as root.');
  chmodSync(root, 0o711);
  const workRoot = join(root, 'agents');
  mkdirSync(join(workRoot, 'home/.codex'), { recursive: true });
  cpSync(join(env.CODEX_HOME, 'config.toml'), join(workRoot, 'home/.codex/config.toml'));
  execFileSync('chown', ['-R', `${AGENT_USER}:`, workRoot]);
  return { user: AGENT_USER, workRoot, env: Object.keys(env).filter((name) => FOR_THE_FAKE_MODEL.test(name)) };
}
