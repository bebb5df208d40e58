import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { sendJson } from './respond.ts';
import { FakeBot } from './telegram-bot.ts';
import { BotApiError } from './telegram-html.ts';

export type FakeTelegram = {
  url: string;
  /** The bot that it starts with, @steward_test_bot. People, groups and faults are reached through a bot. */
  bot: FakeBot;
  addBot(username: string): FakeBot;
  close(): Promise<void>;
};

function refuse(response: ServerResponse, { status, message, parameters }: BotApiError): void {
  // It comes from the proxy in front of the API, which knows no JSON.
  if (status === 502) response.writeHead(502, { 'content-type': 'text/html' }).end('<h1>502 Bad Gateway</h1>');
  else sendJson(response, status, { ok: false, error_code: status, description: message, parameters });
}

/**
 * A stateful fake of the Bot API on loopback.
 *
 *     const ann = telegram.bot.person('Ann');
 *     ann.open(deepLink);
 *     telegram.bot.fail('sendMessage', { status: 429, retryAfter: 1 });
 *     const answer = await ann.press(ann.chat.messages.at(-1), 'Retry');
 */
export async function startFakeTelegram(): Promise<FakeTelegram> {
  const bots: FakeBot[] = [];

  function addBot(username: string): FakeBot {
    const bot = new FakeBot(username);
    bots.push(bot);
    return bot;
  }

  async function serve(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const hangUp = new AbortController();
    response.on('close', () => hangUp.abort());
    const [, given, method = ''] = /^\/bot(\d+:[\w-]+)\/(\w+)$/.exec(incoming.url ?? '') ?? [];
    const request = JSON.parse((await text(incoming)) || '{}');
    const bot = bots.find(({ token }) => token === given);
    if (!bot) return refuse(response, given ? new BotApiError(401, 'Unauthorized') : new BotApiError(404, 'Not Found'));
    try {
      sendJson(response, 200, { ok: true, result: await bot.serve(method, request, hangUp.signal) });
    } catch (error) {
      if (!(error instanceof BotApiError)) throw error;
      refuse(response, error);
    }
    bot.calls.push({ method, status: response.statusCode });
  }

  const server = createServer((incoming, response) => serve(incoming, response).catch(() => response.destroy()));
  server.keepAliveTimeout = 0;
  await once(server.listen(0, '127.0.0.1'), 'listening');

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    bot: addBot('steward_test_bot'),
    addBot,
    async close(): Promise<void> {
      server.close();
      server.closeAllConnections();
      await once(server, 'close');
    },
  };
}
