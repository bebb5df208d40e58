/** A sandbox whose agents run as a second user that every Unix has, so that the tests change no system file. */
import { execFileSync, spawnSync } from 'node:child_process';
import { chmodSync, cpSync, mkdirSync, readlinkSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';

export const AGENT_USER = 'nobody';
const FOR_THE_FAKE_MODEL = /^(ANTHROPIC_|CLAUDE_CODE_|DISABLE_|FAKE_MODEL_KEY|GIT_CONFIG_NOSYSTEM)/;

export const uidOfAgents = () => Number(execFileSync('id', ['-u', AGENT_USER]));

/** This repository may lie in a folder that is closed to other users. They are then given the CLIs in the sandbox. */
function lendAgents(root) {
  const pinned = join(readlinkSync(join(root, 'bin/claude')), '../..');
  if (spawnSync('test', ['-x', pinned], { uid: uidOfAgents(), gid: uidOfAgents(), cwd: '/' }).status === 0) return;
  const copy = join(root, 'clis/node_modules');
  mkdirSync(join(root, 'clis'));
  execFileSync('sh', ['-c', 'cp -al "$0" "$1" 2>/dev/null || { rm -rf "$1"; cp -a "$0" "$1"; }', pinned, copy]);
  for (const name of ['claude', 'codex']) {
    rmSync(join(root, 'bin', name));
    symlinkSync(join(copy, '.bin', name), join(root, 'bin', name));
  }
}

/** Returns the `execution` of its runner.yaml. */
export function setApart({ root, env }) {
  if (process.getuid() !== 0) throw new Error('Only root can switch user. Run the tests of `execution.user` as root.');
  chmodSync(root, 0o711);
  lendAgents(root);
  const workRoot = join(root, 'agents');
  mkdirSync(join(workRoot, 'home/.codex'), { recursive: true });
  cpSync(join(env.CODEX_HOME, 'config.toml'), join(workRoot, 'home/.codex/config.toml'));
  execFileSync('chown', ['-R', `${AGENT_USER}:`, workRoot]);
  return { user: AGENT_USER, workRoot, env: Object.keys(env).filter((name) => FOR_THE_FAKE_MODEL.test(name)) };
}
