/** Resolves when `work` does, or once that time has passed. */
export async function atMost(ms: number, work: Promise<unknown>): Promise<void> {
  let timer: NodeJS.Timeout | undefined;
  const timeUp = new Promise((resolve) => {
    timer = setTimeout(resolve, ms);
  });
  await Promise.race([work, timeUp]);
  clearTimeout(timer);
}

/** Waits for words from other processes, each under a key, and none for longer than `ms`. */
export function openWaits(ms: number): { wait(key: string): Promise<void>; end(key: string): void } {
  const ends = new Map<string, () => void>();
  return {
    wait: (key) => atMost(ms, new Promise<void>((end) => ends.set(key, end))).finally(() => ends.delete(key)),
    end: (key) => ends.get(key)?.(),
  };
}
