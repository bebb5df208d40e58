import { createHmac } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';

export type Received = { path: string; headers: IncomingHttpHeaders; body: string; status: number };
/** `hang` takes the request and never answers. `endless` answers with a body that never ends. */
type Answer = { status: number; headers?: Record<string, string>; manner?: 'hang' | 'endless' };

export type FakeReceiver = {
  url: string;
  /** Every request, with the status that it got. */
  attempts: Received[];
  /** Those that it accepted. */
  accepted(): Received[];
  /** The next requests get these answers in turn. */
  answerNext(...answers: Answer[]): void;
  /** What it answers otherwise. */
  status: number;
  close(): Promise<void>;
};

/** Checks a request as a receiver would, by the Standard Webhooks scheme. */
export function isSignedBy(secret: string, { headers, body }: Received): boolean {
  const hmac = createHmac('sha256', Buffer.from(secret.replace('whsec_', ''), 'base64'));
  const signature = hmac.update([headers['webhook-id'], headers['webhook-timestamp'], body].join('.')).digest('base64');
  return String(headers['webhook-signature']).split(' ').includes(`v1,${signature}`);
}

/** Whatever a webhook points at, on loopback. */
export async function startFakeReceiver(): Promise<FakeReceiver> {
  const scripted: Answer[] = [];
  const server = createServer(async (request, response) => {
    const body = await text(request).catch(() => '');
    const { status, headers, manner } = scripted.shift() ?? { status: receiver.status };
    receiver.attempts.push({ path: request.url ?? '', headers: request.headers, body, status });
    if (manner === 'hang') return;
    response.writeHead(status, headers).write('ok');
    if (manner !== 'endless') response.end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  const receiver: FakeReceiver = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    attempts: [],
    accepted: () => receiver.attempts.filter(({ status }) => status < 300),
    answerNext: (...answers) => void scripted.push(...answers),
    status: 200,
    async close(): Promise<void> {
      server.close();
      server.closeAllConnections();
      await once(server, 'close');
    },
  };
  return receiver;
}
