import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { Conversation, type ModelRequest } from './conversation.ts';
import { respond, sendJson } from './respond.ts';
import { type Step, say } from './steps.ts';

export type FakeModel = {
  url: string;
  /** The conversation of the sessions whose prompts contain this marker. Of several markers, the longest wins. */
  conversation(marker: string): Conversation;
  close(): Promise<void>;
};

/** A stateful fake of the Anthropic Messages API on loopback, for any number of sessions. */
export async function startFakeModel(): Promise<FakeModel> {
  const conversations: Conversation[] = [];

  function stepFor(request: ModelRequest): Step {
    // Only the main loop offers tools. The other requests ask for a title or the like.
    if (!request.tools?.length) return say('{"title":"Test session"}');
    return conversations.find((talk) => talk.owns(request))?.answer(request) ?? say('Done.');
  }

  async function serve(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const path = incoming.url?.split('?')[0];
    if (path === '/v1/messages/count_tokens') return sendJson(response, 200, { input_tokens: 1000 });
    if (path !== '/v1/messages') return sendJson(response, 404, {});
    const request = (await json(incoming)) as ModelRequest;
    await respond(response, request, stepFor(request));
  }

  const server = createServer((incoming, response) => serve(incoming, response).catch(() => response.destroy()));
  // An idle connection that closes just as the CLI reuses it would be an API error that no test scripted.
  server.keepAliveTimeout = 0;
  await once(server.listen(0, '127.0.0.1'), 'listening');

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    conversation(marker: string): Conversation {
      const known = conversations.find((talk) => talk.marker === marker);
      if (known) return known;
      const talk = new Conversation(marker);
      conversations.push(talk);
      conversations.sort((a, b) => b.marker.length - a.marker.length);
      return talk;
    },
    async close(): Promise<void> {
      server.close();
      server.closeAllConnections();
      await once(server, 'close');
    },
  };
}
