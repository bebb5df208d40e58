/** People who keep writing, whatever fails, and remember what they were told had been taken. */
import { setTimeout as sleep } from 'node:timers/promises';

const GAP_MS = 500;

/** `write` makes one change, which it names by `mark`. */
export function startLoad(write: (mark: string, count: number) => Promise<unknown>, gapMs = GAP_MS) {
  const load = { acknowledged: [], refused: 0, stop };
  let isStopped = false;
  const running = (async () => {
    for (let count = 1; !isStopped; count++) {
      const mark = `mark-${count}`;
      await write(mark, count).then(
        () => load.acknowledged.push(mark),
        () => load.refused++,
      );
      await sleep(gapMs);
    }
  })();

  function stop() {
    isStopped = true;
    return running;
  }
  return load;
}

/** The acknowledged marks that are not found exactly once. */
export const mislaid = (acknowledged: string[], found: string[]) =>
  acknowledged.filter((mark) => found.filter((other) => other === mark).length !== 1);
