/** OpenAI's Responses API, which Codex speaks, in terms of the same requests and steps as the Messages API. */
import type { ServerResponse } from 'node:http';
import type { ModelRequest } from './conversation.ts';
import { type Emit, newId, openStream, REPLY_USAGE, sendJson, streamWords } from './respond.ts';
import type { Block, Step } from './steps.ts';

type Texts = string | { text?: string }[];
type Item = { type: string; role?: string; content?: Texts; call_id?: string; output?: Texts };

export type ResponsesRequest = {
  model: string;
  input: Item[];
  reasoning?: { effort?: string };
  text?: { format?: object };
  prompt_cache_key?: string;
};

const INPUT_TOKENS =
  REPLY_USAGE.input_tokens + REPLY_USAGE.cache_read_input_tokens + REPLY_USAGE.cache_creation_input_tokens;
const USAGE = {
  input_tokens: INPUT_TOKENS,
  input_tokens_details: {
    cached_tokens: REPLY_USAGE.cache_read_input_tokens,
    cache_write_tokens: REPLY_USAGE.cache_creation_input_tokens,
  },
  output_tokens: REPLY_USAGE.output_tokens,
  total_tokens: INPUT_TOKENS + REPLY_USAGE.output_tokens,
};
const WINDOW_MINUTES = { five_hour: 300, seven_day: 10_080 };
/** What the CLI says in the user's name. */
const NOT_TYPED = /^(?:<\w+>|# AGENTS\.md)/;

const textsOf = (texts: Texts = []): string[] =>
  typeof texts === 'string' ? [texts] : texts.map(({ text = '' }) => text);

function messagesOf({ type, role = '', content, call_id, output }: Item): ModelRequest['messages'] {
  if (type === 'message') {
    return textsOf(content).map((text) => ({ role: NOT_TYPED.test(text) ? 'system' : role, content: text }));
  }
  if (!call_id || output === undefined) return [];
  return [
    { role: 'user', content: [{ type: 'tool_result', tool_use_id: call_id, content: textsOf(output).join('') }] },
  ];
}

/** A request for a thread's name is the one that asks for a format, and counts as offering no tools. */
export function asModelRequest({
  model,
  input,
  reasoning,
  text,
  prompt_cache_key = '',
}: ResponsesRequest): ModelRequest {
  const tools = text?.format ? [] : [{ name: 'exec' }];
  return {
    model,
    output_config: { effort: reasoning?.effort },
    tools,
    messages: input.flatMap(messagesOf),
    metadata: { user_id: prompt_cache_key },
  };
}

/** Codex's models reach every tool through a script. */
function scriptFor({ name, input }: Extract<Block, { type: 'tool_use' }>): string {
  const { command, description: _, ...options } = input as Record<string, unknown>;
  const [tool, args] = name === 'Bash' ? ['exec_command', { cmd: command, ...options }] : [name, input];
  return `// @exec: {"yield_time_ms": 120000}\ntext(await tools.${tool}(${JSON.stringify(args)}))`;
}

function refuse(response: ServerResponse, { status, type, message, limit }: Extract<Step, { kind: 'error' }>): void {
  const resetsAt = Math.round((limit?.resetsAt ?? 0) / 1000);
  const headers = limit && {
    'x-codex-primary-used-percent': '100',
    'x-codex-primary-window-minutes': WINDOW_MINUTES[limit.window],
    'x-codex-primary-reset-at': resetsAt,
  };
  const error = limit ? { type: 'usage_limit_reached', message, resets_at: resetsAt } : { type, message };
  sendJson(response, status, { error }, headers);
}

async function sendBlock(
  response: ServerResponse,
  emit: Emit,
  step: Extract<Step, { kind: 'reply' }>,
): Promise<object> {
  const { block } = step;
  if (block.type === 'tool_use') {
    return { type: 'custom_tool_call', call_id: newId('call'), name: 'exec', input: scriptFor(block) };
  }
  const item = { type: 'message', role: 'assistant', id: newId('msg'), phase: 'final_answer', content: [] };
  await emit('response.output_item.added', { item });
  await streamWords(response, block.text, step.wordGapMs, (delta) =>
    emit('response.output_text.delta', { item_id: item.id, delta }),
  );
  return { ...item, content: [{ type: 'output_text', text: block.text }] };
}

/** Plays one step in the wire format of the Responses API. */
export async function respondToCodex(response: ServerResponse, step: Step): Promise<void> {
  await step.releasedBy;
  if (response.destroyed) return;
  if (step.kind === 'error') return refuse(response, step);
  const id = newId('resp');
  const emit = openStream(response);
  await emit('response.created', { response: { id } });
  const item = await sendBlock(response, emit, step);
  if (step.ending === 'hang') return;
  if (step.ending === 'cut') return void response.socket?.end();
  await emit('response.output_item.done', { item });
  await emit('response.completed', { response: { id, usage: USAGE } });
  response.end();
}
