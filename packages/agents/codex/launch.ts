import type { PermissionMode } from '@steward/core';
import type { Environment, Launch, LaunchRequest } from '../agent.ts';
import { isReadOnlyByChoice } from './config.ts';

export const COMMAND = 'codex';

const TOKEN_VARIABLE = 'STEWARD_ROUND_TOKEN';

const ASK_FOR_EVERY_WRITE = ['--sandbox', 'read-only', '--ask-for-approval', 'on-request'];
const MODE_FLAGS: Record<PermissionMode, string[]> = {
  manual: ASK_FOR_EVERY_WRITE,
  plan: ASK_FOR_EVERY_WRITE,
  acceptEdits: ['--sandbox', 'workspace-write', '--ask-for-approval', 'on-request'],
  auto: ['--approve-for-me'],
  dontAsk: ['--sandbox', 'workspace-write', '--ask-for-approval', 'never'],
  bypassPermissions: ['--dangerously-bypass-approvals-and-sandbox'],
};

/** JSON's strings are TOML's too. */
const toml = (text: string): string => JSON.stringify(text);

/** A worktree's commits are written outside it. Under a read-only sandbox, Codex refuses to start with `--add-dir`. */
function permissionFlags({ permissionMode, gitFolders = [], env }: LaunchRequest): string[] {
  const flags = permissionMode ? MODE_FLAGS[permissionMode] : [];
  const isReadOnly = permissionMode ? flags === ASK_FOR_EVERY_WRITE : isReadOnlyByChoice(env);
  return isReadOnly ? flags : [...flags, ...gitFolders.flatMap((folder) => ['--add-dir', folder])];
}

/**
 * The push hook is the environment's last git setting, which a user's `shell_environment_policy` could drop.
 * Earlier ones are the user's own and may hold secrets, so they stay off the command line.
 */
function pushHookSettings(env: Environment): string[] {
  const last = Number(env.GIT_CONFIG_COUNT) - 1;
  return ['GIT_CONFIG_COUNT', `GIT_CONFIG_KEY_${last}`, `GIT_CONFIG_VALUE_${last}`].flatMap((name) =>
    env[name] === undefined ? [] : [`shell_environment_policy.set.${name}=${toml(env[name])}`],
  );
}

export function sharedSettings({ tools, effort }: Pick<LaunchRequest, 'tools' | 'effort'>): string[] {
  const server = [
    `url=${toml(tools.url)}`,
    `bearer_token_env_var=${toml(TOKEN_VARIABLE)}`,
    'default_tools_approval_mode="approve"',
    'omit_tools_from=["deferred"]',
  ];
  return [
    `mcp_servers.steward={${server.join(',')}}`,
    'check_for_update_on_startup=false',
    ...(effort ? [`model_reasoning_effort=${toml(effort)}`] : []),
  ];
}

export const environmentFor = ({ env, tools }: Pick<LaunchRequest, 'env' | 'tools'>): Environment => ({
  ...env,
  [TOKEN_VARIABLE]: tools.token,
});

export function launch(request: LaunchRequest): Launch {
  const { sessionId, resume, prompt, model, env } = request;
  const settings = [...sharedSettings(request), 'notice.hide_rate_limit_model_nudge=true', ...pushHookSettings(env)];
  return {
    argv: [
      COMMAND,
      ...(resume ? ['resume'] : []),
      // With the shared daemon, a turn would go on after its pane was closed.
      '--no-daemon',
      // Without it, resuming a thread that began in another folder opens a dialog.
      ...['--cd', request.cwd],
      ...permissionFlags(request),
      ...settings.flatMap((setting) => ['-c', setting]),
      ...(model ? [`--model=${model}`] : []),
      '--',
      ...(resume ? [sessionId] : []),
      ...(prompt ? [prompt] : []),
    ],
    env: environmentFor(request),
    files: {},
  };
}
