import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { sendJson } from './respond.ts';

type ChatRequest = { model: string; messages: { role: string; content: string }[] };
/** An answer's text, at once or when the promise settles, or a bare status with its headers. */
type ChatStep = string | Promise<string> | { status: number; headers?: Record<string, string> };

export type FakeChat = {
  /** The API's address, ending in /v1. */
  url: string;
  requests: ChatRequest[];
  /** Adds answers after those that are left. */
  script(...steps: ChatStep[]): void;
  close(): Promise<void>;
};

/** A stateful fake of an OpenAI-compatible chat endpoint on loopback. Each answer is billed 300 tokens in and 20 out. */
export async function startFakeChat(): Promise<FakeChat> {
  const requests: ChatRequest[] = [];
  const steps: ChatStep[] = [];

  async function serve(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    if (incoming.url !== '/v1/chat/completions') return sendJson(response, 404, {});
    const request = (await json(incoming)) as ChatRequest;
    requests.push(request);
    const step = await (steps.shift() ?? { status: 500 });
    if (typeof step !== 'string') return sendJson(response, step.status, { error: { message: 'No' } }, step.headers);
    sendJson(response, 200, {
      object: 'chat.completion',
      model: request.model,
      choices: [{ index: 0, message: { role: 'assistant', content: step }, finish_reason: 'stop' }],
      usage: { prompt_tokens: 300, completion_tokens: 20, total_tokens: 320 },
    });
  }

  const server = createServer((incoming, response) => serve(incoming, response).catch(() => response.destroy()));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    requests,
    script: (...more) => void steps.push(...more),
    async close(): Promise<void> {
      server.close();
      server.closeAllConnections();
      await once(server, 'close');
    },
  };
}
