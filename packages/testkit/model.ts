import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { Conversation, type ModelRequest } from './conversation.ts';
import { respond, sendJson } from './respond.ts';
import { asModelRequest, type ResponsesRequest, respondToCodex } from './responses.ts';
import { type Step, say } from './steps.ts';

export type FakeModel = {
  url: string;
  /** Every key and token that a request has come with. */
  credentials: Set<string>;
  /** The conversation of the sessions whose prompts contain this marker. Of several markers, the longest wins. */
  conversation(marker: string): Conversation;
  close(): Promise<void>;
};

/** A stateful fake of Anthropic's Messages API and OpenAI's Responses API on loopback, for any number of sessions. */
export async function startFakeModel(): Promise<FakeModel> {
  const conversations: Conversation[] = [];
  const credentials = new Set<string>();

  function stepFor(request: ModelRequest): Step {
    // Only the main loop offers tools. The other requests ask for a title or the like.
    if (!request.tools?.length) return say('{"title":"Test session"}');
    return conversations.find((talk) => talk.owns(request))?.answer(request) ?? say('Done.');
  }

  async function serve(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const path = incoming.url?.split('?')[0];
    for (const value of [incoming.headers.authorization, incoming.headers['x-api-key']]) {
      if (value) credentials.add(String(value).replace(/^Bearer /, ''));
    }
    if (path === '/v1/responses') {
      return respondToCodex(response, stepFor(asModelRequest((await json(incoming)) as ResponsesRequest)));
    }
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
    credentials,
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
