/** The runners' WebSockets, and the terminals'. What is said over them is the control plane's business. */
import { type IncomingMessage, STATUS_CODES } from 'node:http';
import type { Duplex } from 'node:stream';
import { type Control, openLink, runnerWithToken } from '@steward/control';
import { seconds } from '@steward/core';
import { LINK_MESSAGE_BYTES, LINK_PATH } from '@steward/protocol';
import { type WebSocket, WebSocketServer } from 'ws';
import { bearerOf } from './http.ts';
import { isForTerminal, openTerminals } from './terminals.ts';

const HEARTBEAT_MS = seconds(15);
const MISSED_HEARTBEATS = 2;
const GOING_AWAY = 1001;

export type Sockets = {
  accept(request: IncomingMessage, socket: Duplex, head: Buffer): Promise<void>;
  close(): Promise<void>;
};

export function refuseUpgrade(socket: Duplex, status: 401 | 403 | 404 | 500 | 503): void {
  socket.end(`HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nConnection: close\r\nContent-Length: 0\r\n\r\n`, () =>
    socket.destroy(),
  );
}

function dropWhenDead(socket: WebSocket, heartbeatMs: number): void {
  let missed = 0;
  const timer = setInterval(() => (missed++ < MISSED_HEARTBEATS ? socket.ping() : socket.terminate()), heartbeatMs);
  const alive = (): void => {
    missed = 0;
  };
  socket.on('pong', alive).on('message', alive);
  socket.on('close', () => clearInterval(timer));
}

export function openSockets(control: Control, heartbeatMs = HEARTBEAT_MS): Sockets {
  const server = new WebSocketServer({ noServer: true, maxPayload: LINK_MESSAGE_BYTES });
  const links = new Set<ReturnType<typeof openLink>>();
  const terminals = openTerminals(control, (socket) => dropWhenDead(socket, heartbeatMs));

  function serve(socket: WebSocket, runnerId: string): void {
    const link = openLink(control, runnerId, {
      send: (json) => socket.send(json),
      close: (reason) => socket.close(GOING_AWAY, reason),
    });
    links.add(link);
    dropWhenDead(socket, heartbeatMs);
    socket.on('message', (data) => link.receive(data.toString()));
    socket.on('pong', link.hear);
    socket.on('error', () => socket.terminate());
    socket.on('close', () => link.close('The socket closed.').then(() => links.delete(link)));
  }

  return {
    async accept(request, socket, head): Promise<void> {
      if (isForTerminal(request))
        return (await terminals.accept(request, socket, head)) ? undefined : refuseUpgrade(socket, 401);
      if (request.url !== LINK_PATH) return refuseUpgrade(socket, 404);
      const token = bearerOf(request);
      const runnerId = token && (await runnerWithToken(control, token));
      if (!runnerId) return refuseUpgrade(socket, 401);
      server.handleUpgrade(request, socket, head, (upgraded) => serve(upgraded, runnerId));
    },
    async close(): Promise<void> {
      server.close();
      await terminals.close();
      await Promise.all([...links].map((link) => link.close('Steward is stopping.')));
      for (const socket of server.clients) socket.terminate();
    },
  };
}
