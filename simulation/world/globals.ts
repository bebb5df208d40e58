/** What these globals mean in the simulation's bundle. Libraries and the database keep real time. */
import { now, startTimer, stopTimer } from './clock.ts';

class VirtualDate extends globalThis.Date {
  constructor(time: number | string = now()) {
    super(time);
  }

  static override now = now;
  static override [Symbol.hasInstance] = (value: unknown): boolean => value instanceof globalThis.Date;
}

const after = (fire: () => void, ms: number): unknown => startTimer(ms, { fire });
const every = (fire: () => void, ms: number): unknown => startTimer(ms, { fire, everyMs: ms });

export {
  after as setTimeout,
  every as setInterval,
  stopTimer as clearInterval,
  stopTimer as clearTimeout,
  VirtualDate as Date,
};
