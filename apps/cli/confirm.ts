import { createInterface } from 'node:readline/promises';
import { Writable } from 'node:stream';
import { Problem } from './problem.ts';

export const canAsk = (): boolean => Boolean(process.stdin.isTTY && process.stderr.isTTY);

/** Ctrl-C and Ctrl-D give up the whole command. */
async function converse<T>(
  output: Writable,
  talk: (ask: (question: string) => Promise<string>) => Promise<T>,
): Promise<T> {
  const terminal = createInterface({ input: process.stdin, output, terminal: canAsk() });
  const left = new AbortController();
  terminal.on('close', () => left.abort());
  try {
    return await talk((question) => terminal.question(question, { signal: left.signal }));
  } catch {
    throw new Problem('Cancelled. Nothing was changed.');
  } finally {
    terminal.close();
  }
}

/** Asks until it gets a yes or a no. */
export const confirm = (question: string, byDefault: boolean): Promise<boolean> =>
  converse(process.stderr, async (ask) => {
    for (;;) {
      const reply = await ask(`${question} [${byDefault ? 'Y/n' : 'y/N'}] `);
      if (reply.trim() === '') return byDefault;
      if (/^\s*(y|yes|n|no)\s*$/i.test(reply)) return /y/i.test(reply);
    }
  });

/** What is typed is not shown. */
export const askSecret = (question: string): Promise<string> =>
  converse(new Writable({ write: (_chunk, _encoding, done) => done() }), (ask) => {
    process.stderr.write(question);
    return ask('').finally(() => process.stderr.write('\n'));
  });
