import { createInterface } from 'node:readline/promises';
import { Problem } from './problem.ts';

export const canAsk = (): boolean => Boolean(process.stdin.isTTY && process.stderr.isTTY);

/** Asks until it gets a yes or a no. Ctrl-C and Ctrl-D give up the whole command. */
export async function confirm(question: string, byDefault: boolean): Promise<boolean> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const left = new AbortController();
  terminal.on('close', () => left.abort());
  try {
    for (;;) {
      const reply = await terminal.question(`${question} [${byDefault ? 'Y/n' : 'y/N'}] `, { signal: left.signal });
      if (reply.trim() === '') return byDefault;
      if (/^\s*(y|yes|n|no)\s*$/i.test(reply)) return /y/i.test(reply);
    }
  } catch {
    throw new Problem('Cancelled. Nothing was changed.');
  } finally {
    terminal.close();
  }
}
