/** The stream that a browser holds. */
import { once } from 'node:events';
import { get } from 'node:http';
import { createInterface } from 'node:readline';
import { API_PREFIX, type LiveEvent } from '@steward/protocol';
import type { Stage } from './stage.ts';

/** Returns what ends it. */
export async function listen({ url, headers }: Stage, hear: (event: LiveEvent) => void): Promise<() => void> {
  const request = get(`${url}${API_PREFIX}/live`, { headers });
  const [response] = await once(request, 'response');
  if (response.statusCode !== 200) throw new Error(`The stream was refused with ${response.statusCode}.`);
  const lines = createInterface(response);
  lines.on('line', (line) => line.startsWith('data: ') && hear(JSON.parse(line.slice('data: '.length))));
  // A stream that is cut shows in the events that go unheard.
  lines.on('error', () => {});
  return () => request.destroy();
}
