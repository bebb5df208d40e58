/** One call to an OpenAI-compatible endpoint, such as Ollama's or llama.cpp's. */
import type { Answer } from '@steward/agents';
import { z } from 'zod';
import { completionsUrl } from './address.ts';

const RESPONSE_BYTES = 256 * 1024;
/** Enough for a model that thinks aloud before its one line. */
const ANSWER_TOKENS = 600;
const CHARS_PER_TOKEN = 4;

const count = z.int().min(0);
const completion = z.object({
  choices: z.array(z.object({ message: z.object({ content: z.string().nullish() }) })),
  usage: z.object({ prompt_tokens: count, completion_tokens: count }).nullable().catch(null),
});

export type Endpoint = { url: string; model: string };
export type Question = { instruction: string; text: string; signal: AbortSignal };

async function bodyOf(response: Response): Promise<unknown> {
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of response.body ?? []) {
    bytes += chunk.length;
    if (bytes > RESPONSE_BYTES) throw new Error('its answer is larger than 256 KB');
    chunks.push(chunk);
  }
  if (!response.ok) throw new Error(`it answered with status ${response.status}`);
  return JSON.parse(Buffer.concat(chunks).toString());
}

export async function askEndpoint({ url, model }: Endpoint, { instruction, text, signal }: Question): Promise<Answer> {
  const messages = [
    { role: 'system', content: instruction },
    { role: 'user', content: text },
  ];
  const response = await fetch(completionsUrl(url), {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({ model, messages, max_tokens: ANSWER_TOKENS, temperature: 0, stream: false }),
    // A redirect could lead off this host.
    redirect: 'error',
    signal,
  });
  const { choices, usage } = completion.parse(await bodyOf(response));
  const content = choices[0]?.message.content ?? '';
  // Unknown cost is never zero.
  const input = usage?.prompt_tokens ?? Math.ceil((instruction.length + text.length) / CHARS_PER_TOKEN);
  const output = usage?.completion_tokens ?? Math.ceil(content.length / CHARS_PER_TOKEN);
  return {
    text: content.replace(/^\s*<think>[\s\S]*?(?:<\/think>|$)/, ''),
    used: [{ model, tokens: { input, output, cacheRead: 0, cacheWrite5m: 0, cacheWrite1h: 0 } }],
  };
}
