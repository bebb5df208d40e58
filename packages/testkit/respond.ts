import { randomUUID } from 'node:crypto';
import type { ServerResponse } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import type { ModelRequest } from './conversation.ts';
import type { Step } from './steps.ts';

/** What every complete reply is billed. */
export const REPLY_USAGE = {
  input_tokens: 1000,
  output_tokens: 50,
  cache_read_input_tokens: 3000,
  cache_creation_input_tokens: 200,
  cache_creation: { ephemeral_5m_input_tokens: 200, ephemeral_1h_input_tokens: 0 },
} as const;

type ReplyStep = Extract<Step, { kind: 'reply' }>;
export type Emit = (type: string, fields?: object) => Promise<unknown>;
type Message = { opening: object; callId: string; closing: object };

export const newId = (prefix: string): string => `${prefix}_${randomUUID().replaceAll('-', '')}`;

/** In auto mode the API judges each tool call. Without a verdict, the CLI opens a dialog instead of running it. */
function verdictOn(request: ModelRequest, { block }: ReplyStep, callId: string): object {
  if (!request.safeguards) return {};
  const calls = block.type === 'tool_use' ? { [callId]: { type: 'evaluated', outcome: 'not_flagged' } } : {};
  return { safeguard_results: [{ type: 'dangerous_tool_use', status: { type: 'available', tool_uses: calls } }] };
}

export function sendJson(response: ServerResponse, status: number, body: object, headers: object = {}): void {
  response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));
}

export function openStream(response: ServerResponse, headers: object = {}): Emit {
  response.writeHead(200, { 'content-type': 'text/event-stream', ...headers });
  return (type, fields = {}) =>
    new Promise((sent) => response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...fields })}\n\n`, sent));
}

export async function streamWords(
  response: ServerResponse,
  text: string,
  gapMs: number,
  send: (word: string) => Promise<unknown>,
): Promise<void> {
  for (const word of text.split(/(?<=\s)/)) {
    if (response.destroyed) return;
    await send(word);
    if (gapMs > 0) await sleep(gapMs);
  }
}

async function stream(response: ServerResponse, { opening, callId, closing }: Message, step: ReplyStep): Promise<void> {
  const send = openStream(response, { 'request-id': newId('req'), ...step.headers });
  const { block } = step;
  await send('message_start', { message: { ...opening, content: [], usage: { ...REPLY_USAGE, output_tokens: 1 } } });
  if (block.type === 'tool_use') {
    await send('content_block_start', { index: 0, content_block: { ...block, id: callId, input: {} } });
    const delta = { type: 'input_json_delta', partial_json: JSON.stringify(block.input) };
    await send('content_block_delta', { index: 0, delta });
  } else {
    await send('content_block_start', { index: 0, content_block: { type: 'text', text: '' } });
    await streamWords(response, block.text, step.wordGapMs, (text) =>
      send('content_block_delta', { index: 0, delta: { type: 'text_delta', text } }),
    );
  }
  if (step.ending === 'hang' || response.destroyed) return;
  await send('content_block_stop', { index: 0 });
  if (step.ending === 'cut') return void response.socket?.end();
  await send('message_delta', { delta: closing, usage: REPLY_USAGE });
  await send('message_stop');
  response.end();
}

/** Plays one step in the wire format of the Messages API. */
export async function respond(response: ServerResponse, request: ModelRequest, step: Step): Promise<void> {
  await step.releasedBy;
  if (response.destroyed) return;
  if (step.kind === 'error') {
    const error = { type: step.type, message: step.message };
    return sendJson(response, step.status, { type: 'error', error }, step.headers);
  }
  const opening = { id: newId('msg'), type: 'message', role: 'assistant', model: request.model, stop_reason: null };
  const callId = newId('toolu');
  const stopReason = step.block.type === 'tool_use' ? 'tool_use' : 'end_turn';
  const closing = { stop_reason: stopReason, ...verdictOn(request, step, callId) };
  if (request.stream) return stream(response, { opening, callId, closing }, step);
  if (step.ending === 'cut') response.destroy();
  if (step.ending !== 'complete') return;
  const block = step.block.type === 'tool_use' ? { ...step.block, id: callId } : step.block;
  sendJson(response, 200, { ...opening, ...closing, content: [block], usage: REPLY_USAGE });
}
