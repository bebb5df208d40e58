import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { WebSocket, WebSocketServer } from 'ws';
import { startServer } from '../index.ts';
import { shareSteward } from './steward.fixture.ts';

const steward = shareSteward();

test('under npm run dev, pages and reloads are relayed, and an open page does not hold up a restart', async () => {
  const next = createServer((request, response) => response.end(`drew ${request.url}`)).listen(0, '127.0.0.1');
  new WebSocketServer({ server: next }).on('connection', (socket) => socket.send('reload'));
  await once(next, 'listening');
  onTestFinished(() => next.close().closeAllConnections());
  const { control } = steward;
  const devPort = next.address().port;
  const { url, stop } = await startServer({ control, host: '127.0.0.1', port: 0, log: control.log, devPort });

  expect(await (await fetch(`${url}/sign-in`)).text()).toBe('drew /sign-in');
  const page = new WebSocket(`${url}/_next/hmr`);
  const [news] = await once(page, 'message');
  expect(String(news)).toBe('reload');
  await Promise.all([stop(), once(page, 'close')]);
});
