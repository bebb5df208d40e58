/** What a supervisor or a load balancer asks. Redis has no say in it: without Redis, a server still does most of its work. */
import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Control } from '@steward/control';
import { seconds } from '@steward/core';
import { addressOf } from './guard.ts';
import { NO_DATABASE, sendError, sendJson } from './http.ts';

export const LIVE_PATH = '/livez';
const ANSWER_MS = seconds(3);

/** Anyone may ask, so those who ask at once share one query. */
export function livenessOf({ prisma }: Control): (response: ServerResponse) => Promise<void> {
  let query: Promise<boolean> | undefined;
  return async (response) => {
    query ??= prisma.$queryRaw`SELECT 1`
      .then(Boolean, () => false)
      .finally(() => {
        query = undefined;
      });
    if (await Promise.race([query, sleep(ANSWER_MS, false, { ref: false })])) sendJson(response, 200, { ok: true });
    else sendError(response, 503, NO_DATABASE);
  };
}

/** For a worker, which serves nothing else. */
export async function startHealthServer(
  control: Control,
  host: string,
  port: number,
): Promise<{ url: string; stop(): Promise<void> }> {
  const serveLiveness = livenessOf(control);
  const server = createServer((request, response) => {
    if (request.url?.split('?')[0] === LIVE_PATH) void serveLiveness(response);
    else sendError(response, 404, `This is a worker’s health port. Ask for ${LIVE_PATH}.`);
  });
  await once(server.listen(port, host), 'listening');
  return {
    url: addressOf(host, (server.address() as AddressInfo).port),
    async stop(): Promise<void> {
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}
