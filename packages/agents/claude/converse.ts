/** Claude Code's stream. It echoes each message as it takes it up: at its next step, or else in a turn of its own. */
import { z } from 'zod';
import type { Turn, TurnEvent, TurnRequest } from '../agent.ts';
import { parseJson } from '../json-files.ts';
import { withoutAttachments } from './headless.ts';
import { COMMAND, environmentFor, toolsFor } from './launch.ts';

const record = z.discriminatedUnion('type', [
  z.object({ type: z.literal('user'), isReplay: z.boolean().catch(false), uuid: z.string().catch('') }),
  z.object({ type: z.literal('assistant'), message: z.object({ content: z.array(z.object({ type: z.string() })) }) }),
  z.object({
    type: z.literal('result'),
    is_error: z.boolean(),
    subtype: z.string().catch(''),
    result: z.string().catch(''),
  }),
]);

const SETTINGS = { permissions: { allow: ['mcp__steward'] } };

export function converse(request: TurnRequest): Turn {
  const { sessionId, resume, model, effort, send } = request;
  const unheard = new Set<string>();
  const replies: string[] = [];
  return {
    argv: [
      COMMAND,
      ...[
        '--print',
        '--verbose',
        '--input-format',
        'stream-json',
        '--output-format',
        'stream-json',
        '--replay-user-messages',
      ],
      ...['--permission-mode', 'acceptEdits', '--permission-prompts', 'none'],
      ...['--mcp-config', JSON.stringify(toolsFor(request)), '--settings', JSON.stringify(SETTINGS)],
      ...[resume ? '--resume' : '--session-id', sessionId],
      ...(model ? [`--model=${model}`] : []),
      ...(effort ? ['--effort', effort] : []),
    ],
    env: environmentFor(request),
    say(text) {
      const uuid = crypto.randomUUID();
      unheard.add(uuid);
      send({ type: 'user', uuid, message: { role: 'user', content: withoutAttachments(text) } });
    },
    hear(line): TurnEvent[] {
      const { data } = record.safeParse(parseJson(line));
      if (data?.type === 'assistant')
        return data.message.content.some(({ type }) => type === 'tool_use') ? [{ kind: 'tool' }] : [];
      if (data?.type === 'user' && data.isReplay) unheard.delete(data.uuid);
      if (data?.type !== 'result') return [];
      if (!data.is_error) replies.push(data.result);
      if (!data.is_error && unheard.size > 0) return [];
      return [
        {
          kind: 'over',
          reply: replies.filter(Boolean).join('\n\n'),
          failure: data.is_error ? data.result || data.subtype : null,
        },
      ];
    },
  };
}
