/** The runner's sockets, as `ws`. What is sent waits here until the story delivers, drops, repeats or reorders it. */
import { EventEmitter } from 'node:events';
import { beforeLeavingHost } from '../promises.ts';
import { chance, randomInt } from './dice.ts';
import { runnerLife } from './life.ts';
import { trace } from './trace.ts';

/** One socket never repeats or reorders anything. These are the messages that are meant to bear it all the same. */
const NUMBERED = /^\{"type":"(entries|ack|command)"/;

export const sockets: WebSocket[] = [];

export function openSockets(): void {
  for (const socket of sockets) if (socket.readyState === 0) socket.open();
}

export class WebSocket extends EventEmitter {
  static readonly OPEN = 1;
  readyState = 0;
  readonly up: string[] = [];
  readonly down: string[] = [];
  /** The project's setting as of the hello, and then as of each change that has arrived. */
  mayCarryContent = false;
  /** A socket that has lost a message answers no more pings. */
  private isDoomed = false;

  constructor() {
    super();
    sockets.push(this);
  }

  get isClosed(): boolean {
    return this.readyState > WebSocket.OPEN;
  }

  open(): void {
    this.readyState = WebSocket.OPEN;
    this.emit('open');
  }

  send(json: string): void {
    if (runnerLife.isOver) return;
    beforeLeavingHost(json, this.mayCarryContent);
    this.up.push(json);
  }

  hear(json: string): void {
    if (json.startsWith('{"type":"settings"')) this.mayCarryContent = json.includes('"shipContent":true');
    this.emit('message', json);
  }

  ping(): void {
    if (!this.isDoomed) queueMicrotask(() => this.emit('pong'));
  }

  /** What the runner has sent may still arrive. */
  terminate(): void {
    if (this.isClosed) return;
    this.readyState = 3;
    queueMicrotask(() => this.emit('close'));
  }

  /** The next message to arrive from one of its queues, if any does. */
  take(queue: string[], faultOdds: number): string | undefined {
    const numbered = queue.findIndex((json) => !NUMBERED.test(json));
    const loose = numbered < 0 ? queue.length : numbered;
    if (loose > 0 && chance(faultOdds)) {
      trace('message repeated');
      return queue[0];
    }
    if (loose > 1 && chance(faultOdds * 4)) {
      trace('message reordered');
      return queue.splice(1 + randomInt(loose - 1), 1)[0];
    }
    if (queue.length === 0 || !chance(faultOdds / 3)) return queue.shift();
    trace('message dropped');
    queue.splice(0, loose > 0 ? 1 : queue.length);
    this.isDoomed = true;
    return undefined;
  }
}
