import { z } from 'zod';
import type { Deed, Headless } from '../agent.ts';
import { parseJson } from '../json-files.ts';
import { COMMAND, withoutNesting } from './launch.ts';

const text = z.string().catch('');
const block = z.object({
  type: text,
  text,
  name: text,
  input: z.object({ command: text, file_path: text, pattern: text }).optional().catch(undefined),
});
const record = z.discriminatedUnion('type', [
  z.object({ type: z.literal('assistant'), error: text, message: z.object({ content: z.array(block) }) }),
  z.object({ type: z.literal('result'), is_error: z.boolean(), subtype: text, result: text }),
]);

/** Whatever else would ask is denied. The person's own deny rules go before the one rule here. */
const MAKER = [
  ...['--permission-mode', 'acceptEdits'],
  ...[
    '--settings',
    JSON.stringify({ permissions: { allow: ['Bash'] }, attribution: { commit: '', pr: '', sessionUrl: false } }),
  ],
];

/** The folder is the maker's work, so its settings, hooks, tools and instructions are not loaded. */
const JUDGE = [
  ...['--permission-mode', 'dontAsk', '--tools', 'Read,Grep,Glob', '--setting-sources', 'user'],
  ...['--strict-mcp-config', '--disable-slash-commands', '--settings', JSON.stringify({ disableAllHooks: true })],
];
const JUDGE_ENV = { CLAUDE_CODE_DISABLE_CLAUDE_MDS: '1', CLAUDE_CODE_DISABLE_AUTO_MEMORY: '1' };

function deedOf({ type, text, name, input }: z.output<typeof block>): Deed[] {
  if (type === 'text') return [{ kind: 'says', text }];
  if (type !== 'tool_use' || !input) return [];
  if (name === 'Bash') return [{ kind: 'runs', text: input.command }];
  if (name === 'Edit' || name === 'Write') return [{ kind: 'edits', text: input.file_path }];
  return [{ kind: 'uses', text: `${name} ${input.file_path || input.pattern}`.trim() }];
}

/** The CLI attaches any file that a prompt names after an @, and a diff or a gate's output can name any. */
export const withoutAttachments = (prompt: string): string => prompt.replace(/(?<!\S)@(?=["']?(?:[~/]|\.\.))/g, '＠');

export const headless: Headless = {
  call: ({ role, sessionId, resume, prompt, model, env }) => ({
    argv: [
      COMMAND,
      ...['--print', '--output-format', 'stream-json', '--verbose', resume ? '--resume' : '--session-id', sessionId],
      ...(model ? [`--model=${model}`] : []),
      ...(role === 'maker' ? MAKER : JUDGE),
    ],
    env: { ...withoutNesting(env), ...(role === 'judge' && JUDGE_ENV) },
    input: withoutAttachments(prompt),
  }),

  deedsIn(line) {
    const { data } = record.safeParse(parseJson(line));
    if (data?.type === 'assistant') return data.error ? [] : data.message.content.flatMap(deedOf);
    return data
      ? [{ kind: data.is_error ? 'failure' : 'answer', text: data.result || (data.is_error ? data.subtype : '') }]
      : [];
  },

  modelOf: (env) => env.ANTHROPIC_MODEL ?? null,
};
