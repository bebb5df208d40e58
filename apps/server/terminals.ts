/** The browsers' WebSockets, one for each open terminal. Their Host and Origin have been checked by now. */
import type { IncomingMessage } from 'node:http';
import type { Duplex } from 'node:stream';
import { type Caller, type Control, callerWithCookie, callerWithToken, TerminalRelay } from '@steward/control';
import { seconds } from '@steward/core';
import {
  type FromViewer,
  fromViewer,
  TERMINAL_LIMITS,
  TERMINAL_PATH,
  type ToViewer,
  terminalEnd,
} from '@steward/protocol';
import { type WebSocket, WebSocketServer } from 'ws';
import { bearerOf } from './http.ts';

/** The longest paste, however it is escaped. */
const MESSAGE_BYTES = 8 * TERMINAL_LIMITS.pasteChars;
/** A browser says that it has seen a screen once it has, so only one that does not read can get this far behind. */
const UNREAD_BYTES = 1024 * 1024;
const EACH_SECOND = { messages: 500, bytes: 2 * MESSAGE_BYTES };

const TOO_MANY = terminalEnd(
  'refused',
  `You have ${TERMINAL_LIMITS.viewersPerPerson} terminals open already. Close one, then try again.`,
);
const TOO_FAST = terminalEnd('refused', 'That was more input than a terminal takes in a second. Send less at once.');
const NOT_UNDERSTOOD = terminalEnd('refused', 'That message is too long, or not understood. Reload the page.');

export type Terminals = {
  /** False when it comes from nobody who is signed in. */
  accept(request: IncomingMessage, socket: Duplex, head: Buffer): Promise<boolean>;
  close(): Promise<void>;
};

export const isForTerminal = ({ url }: IncomingMessage): boolean => url?.split('?')[0] === TERMINAL_PATH;

async function callerOf(control: Control, request: IncomingMessage): Promise<Caller | null> {
  const token = bearerOf(request);
  if (token) return callerWithToken(control, token);
  return request.headers.cookie ? (await callerWithCookie(control, request.headers.cookie)).caller : null;
}

function readMessage(json: string): FromViewer | null {
  try {
    return fromViewer.parse(JSON.parse(json));
  } catch {
    return null;
  }
}

/** Returns whether one more message of that size is within the limits. */
function openMeter(): (bytes: number) => boolean {
  let used = { since: 0, messages: 0, bytes: 0 };
  return (bytes) => {
    if (Date.now() - used.since >= seconds(1)) used = { since: Date.now(), messages: 0, bytes: 0 };
    used.messages += 1;
    used.bytes += bytes;
    return used.messages <= EACH_SECOND.messages && used.bytes <= EACH_SECOND.bytes;
  };
}

export function openTerminals(control: Control, dropWhenDead: (socket: WebSocket) => void): Terminals {
  const server = new WebSocketServer({ noServer: true, maxPayload: MESSAGE_BYTES });
  /** With the id of the person whose it is. */
  const relays = new Map<TerminalRelay, string>();

  function serve(socket: WebSocket, caller: Caller, sessionId: string): void {
    function tell(message: ToViewer): void {
      if (socket.bufferedAmount > UNREAD_BYTES) socket.terminate();
      else socket.send(JSON.stringify(message));
      if (message.say === 'ended') socket.close();
    }
    socket.on('error', () => socket.terminate());
    if ([...relays.values()].filter((id) => id === caller.id).length >= TERMINAL_LIMITS.viewersPerPerson) {
      tell(TOO_MANY);
      return;
    }
    const relay = new TerminalRelay(control, caller, sessionId, tell);
    const isWithinLimits = openMeter();
    relays.set(relay, caller.id);
    void relay.finished.then(() => relays.delete(relay));
    dropWhenDead(socket);
    socket.on('close', () => relay.close());
    socket.on('message', (data: Buffer) => {
      if (!isWithinLimits(data.length)) return relay.close(TOO_FAST);
      const message = readMessage(data.toString());
      return message ? relay.receive(message) : relay.close(NOT_UNDERSTOOD);
    });
  }

  return {
    async accept(request, socket, head): Promise<boolean> {
      const caller = await callerOf(control, request);
      const sessionId = new URLSearchParams(request.url?.split('?')[1]).get('session') ?? '';
      if (caller) server.handleUpgrade(request, socket, head, (upgraded) => serve(upgraded, caller, sessionId));
      return caller !== null;
    },
    async close(): Promise<void> {
      server.close();
      for (const relay of relays.keys()) relay.close();
      for (const socket of server.clients) socket.terminate();
      await Promise.all([...relays.keys()].map(({ finished }) => finished));
    },
  };
}
