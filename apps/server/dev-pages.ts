/** Under `npm run dev`, pages come from Next's own server, which outlives this one's restarts. */
import { type IncomingMessage, request as relay, type ServerResponse } from 'node:http';
import { connect } from 'node:net';
import type { Duplex } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { sendError } from './http.ts';

const POLICY = 'content-security-policy';

export function relayPage(port: number, request: IncomingMessage, response: ServerResponse): void {
  // React's development build rebuilds stack traces with eval.
  response.setHeader(POLICY, String(response.getHeader(POLICY)).replace('script-src', "script-src 'unsafe-eval'"));
  const { method, url: path, headers } = request;
  const onward = relay({ host: '127.0.0.1', port, method, path, headers }, (answer) => {
    pipeline(answer, response.writeHead(answer.statusCode ?? 502, answer.headers)).catch(() => {});
  });
  onward.on('error', () => {
    if (!response.headersSent) sendError(response, 503, 'Next’s dev server is not answering. See `npm run dev`.');
  });
  request.pipe(onward);
}

/** Hands Next the socket by which it reloads pages, until `signal` aborts. False for any other. */
export function relayReloads(
  port: number,
  request: IncomingMessage,
  socket: Duplex,
  head: Buffer,
  signal: AbortSignal,
): boolean {
  if (!request.url?.startsWith('/_next/')) return false;
  const headers = Object.entries(request.headers).map(([name, value]) => `${name}: ${value}\r\n`);
  const onward = connect(port, '127.0.0.1');
  onward.write(`GET ${request.url} HTTP/1.1\r\n${headers.join('')}\r\n`);
  onward.write(head);
  pipeline(socket, onward, socket, { signal }).catch(() => {});
  return true;
}
