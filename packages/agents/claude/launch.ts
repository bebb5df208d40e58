import path from 'node:path';
import type { Environment, Launch, LaunchRequest } from '../agent.ts';
import { hookSettings } from './hooks.ts';
import { statusLineSettings } from './status-line.ts';

export const COMMAND = 'claude';

const SETTINGS_FILE = 'claude-settings.json';
const TOOLS_FILE = 'claude-tools.json';
const TOKEN_VARIABLE = 'STEWARD_ROUND_TOKEN';

/** Inherited when Steward is started from inside Claude Code. With them, the CLI writes no transcript. */
const NESTED_SESSION_VARIABLES = [
  'CLAUDECODE',
  'CLAUDE_CODE_CHILD_SESSION',
  'CLAUDE_CODE_SESSION_ID',
  'CLAUDE_CODE_ENTRYPOINT',
  'CLAUDE_CODE_SSE_PORT',
];

export const withoutNesting = (env: Environment): Environment =>
  Object.fromEntries(Object.entries(env).filter(([name]) => !NESTED_SESSION_VARIABLES.includes(name)));

/** The CLI merges these with the user's own. Rules go here because `--allowedTools` would split a path at a comma. */
function settingsFor(request: LaunchRequest): object {
  const { folder, attributionOff, readable = [] } = request;
  const reads = [folder, ...readable].map((each) => `Read(/${each.replace(/[\\*?[\]]/g, '\\$&')}/**)`);
  return {
    hooks: hookSettings(folder),
    ...statusLineSettings(request),
    permissions: {
      allow: ['mcp__steward__finish', 'mcp__steward__ask', 'mcp__steward__revise_brief', ...reads],
    },
    ...(attributionOff && { attribution: { commit: '', pr: '', sessionUrl: false } }),
  };
}

export function toolsFor({ tools }: Pick<LaunchRequest, 'tools'>): object {
  const headers = { Authorization: `Bearer \${${TOKEN_VARIABLE}}` };
  return { mcpServers: { steward: { type: 'http', url: tools.url, alwaysLoad: true, headers } } };
}

export function environmentFor({ env, tools }: Pick<LaunchRequest, 'env' | 'tools'>): Environment {
  return {
    ...withoutNesting(env),
    CLAUDE_CODE_DISABLE_FEEDBACK_SURVEY: '1',
    CLAUDE_CODE_ENABLE_PROMPT_SUGGESTION: 'false',
    [TOKEN_VARIABLE]: tools.token,
  };
}

export function launch(request: LaunchRequest): Launch {
  const { folder, sessionId, resume, prompt, model, effort, permissionMode } = request;
  return {
    argv: [
      COMMAND,
      ...['--mcp-config', path.join(folder, TOOLS_FILE)],
      ...['--settings', path.join(folder, SETTINGS_FILE)],
      ...[resume ? '--resume' : '--session-id', sessionId],
      ...(model ? [`--model=${model}`] : []),
      ...(effort ? ['--effort', effort] : []),
      ...(permissionMode ? ['--permission-mode', permissionMode] : []),
      ...(prompt ? ['--', prompt] : []),
    ],
    env: environmentFor(request),
    files: {
      [SETTINGS_FILE]: JSON.stringify(settingsFor(request), null, 2),
      [TOOLS_FILE]: JSON.stringify(toolsFor(request), null, 2),
    },
  };
}
