import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { seconds } from '@steward/core';

/** Every part survives a crash, so one that will not stop need not hold up the rest. */
const STOP_MS = seconds(10);
/** A second Ctrl-C ends Steward at once, but under `npm start` the first arrives twice. */
const ECHO_MS = seconds(2);

/** The parts that have been started, which are stopped last first, and the signals that ask for that. */
export class Lifetime {
  readonly #parts: { name: string; stop: () => unknown }[] = [];
  readonly #stopping = new AbortController();
  readonly signal = this.#stopping.signal;
  readonly stopAsked = once(this.signal, 'abort');
  readonly askToStop = (): void => this.#stopping.abort();

  constructor() {
    for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(name, this.askToStop);
    process.once('SIGINT', () => setTimeout(() => process.on('SIGINT', () => process.exit(1)), ECHO_MS));
  }

  /** Throws if a stop was asked for while the part was starting, which ends the start there. */
  add(name: string, stop: () => unknown): void {
    this.#parts.push({ name, stop });
    this.signal.throwIfAborted();
  }

  async stop(onFault: (name: string, error: unknown) => void): Promise<void> {
    for (const { name, stop } of this.#parts.toReversed()) {
      try {
        await Promise.race([stop(), sleep(STOP_MS).then(() => Promise.reject(new Error('It took too long')))]);
      } catch (error) {
        onFault(name, error);
      }
    }
  }
}
