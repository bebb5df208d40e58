import { z } from 'zod';
import type { OneLine } from '../agent.ts';
import { parseJson } from '../json-files.ts';
import { configFolderOf } from './config.ts';
import { COMMAND, withoutNesting } from './launch.ts';

const PROVIDER_VARIABLES = [
  'ANTHROPIC_BASE_URL',
  'CLAUDE_CODE_USE_BEDROCK',
  'CLAUDE_CODE_USE_VERTEX',
  'CLAUDE_CODE_USE_FOUNDRY',
];

const count = z.int().min(0).catch(0);
const modelUsage = z.object({
  inputTokens: count,
  outputTokens: count,
  cacheReadInputTokens: count,
  cacheCreationInputTokens: count,
});
const result = z.object({
  is_error: z.boolean(),
  result: z.string().catch(''),
  modelUsage: z.record(z.string(), modelUsage).catch({}),
});

export const oneLine: OneLine = {
  providerOf: (env) => JSON.stringify([configFolderOf(env), ...PROVIDER_VARIABLES.map((name) => env[name] ?? '')]),

  call: (instruction, text, env) => ({
    argv: [
      COMMAND,
      ...['--print', '--output-format', 'json', '--model', 'haiku', '--system-prompt', instruction],
      ...['--tools', '', '--strict-mcp-config', '--disable-slash-commands', '--no-session-persistence'],
      ...['--settings', JSON.stringify({ disableAllHooks: true })],
    ],
    env: {
      ...withoutNesting(env),
      CLAUDE_CODE_DISABLE_CLAUDE_MDS: '1',
      CLAUDE_CODE_DISABLE_AUTO_MEMORY: '1',
      CLAUDE_CODE_MAX_RETRIES: '0',
      MAX_THINKING_TOKENS: '0',
    },
    // Even without tools, the CLI attaches any file that a prompt names after an @.
    input: text.replaceAll('@', '＠'),
  }),

  answerIn(stdout) {
    // With `verbose` in the user's settings, the result is the last of a list.
    const { data } = result.safeParse([parseJson(stdout)].flat().at(-1));
    const used = Object.entries(data?.modelUsage ?? {}).map(([model, usage]) => ({
      model,
      tokens: {
        input: usage.inputTokens,
        output: usage.outputTokens,
        cacheRead: usage.cacheReadInputTokens,
        cacheWrite5m: usage.cacheCreationInputTokens,
        cacheWrite1h: 0,
      },
    }));
    return { text: data?.is_error === false ? data.result : '', used };
  },
};
