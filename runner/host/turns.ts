import pLimit, { type LimitFunction } from 'p-limit';

/** Runs work one at a time for each key, or `atOnce` at a time, in the order asked. */
export class Turns {
  private readonly lines = new Map<string, { limit: LimitFunction; waiting: number }>();

  constructor(private readonly atOnce = 1) {}

  /** `signal` gives up a place in the line at once. Work that has started is left to end by itself. */
  take<T>(key: string, work: () => Promise<T>, signal?: AbortSignal): Promise<T> {
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      const leave = (): void => reject(signal?.reason);
      signal?.addEventListener('abort', leave);
      this.queue(key, () => {
        signal?.removeEventListener('abort', leave);
        signal?.throwIfAborted();
        return work();
      }).then(resolve, reject);
    });
  }

  private async queue<T>(key: string, work: () => Promise<T>): Promise<T> {
    const line = this.lines.get(key) ?? { limit: pLimit(this.atOnce), waiting: 0 };
    this.lines.set(key, line);
    line.waiting += 1;
    try {
      return await line.limit(work);
    } finally {
      line.waiting -= 1;
      if (line.waiting === 0) this.lines.delete(key);
    }
  }
}
