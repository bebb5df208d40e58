import { spawn } from 'node:child_process';

/** @type {NodeJS.Signals[]} */
const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'];

/**
 * Runs a program as one line of progress on stderr. What it prints is shown only if it fails, or if `loud`.
 * @param {string} title
 * @param {string[]} argv
 * @param {{ cwd: string, env?: Record<string, string>, loud?: boolean }} options
 * @returns {Promise<void>}
 */
export async function step(title, [program = '', ...args], { cwd, env, loud = false }) {
  const startedAt = Date.now();
  process.stderr.write(loud ? `${title}…\n` : `${title}… `);
  const output = loud ? 'inherit' : 'pipe';
  const child = spawn(program, args, { cwd, env: { ...process.env, ...env }, stdio: ['ignore', output, output] });
  /** @type {(Buffer | string)[]} */
  const printed = [];
  for (const stream of [child.stdout, child.stderr]) stream?.on('data', (chunk) => printed.push(chunk));
  child.on('error', (error) => printed.push(`${error.message}\n`));

  let interrupted = false;
  /** @param {NodeJS.Signals} signal */
  const passOn = (signal) => {
    interrupted = true;
    child.kill(signal);
  };
  for (const signal of SIGNALS) process.on(signal, passOn);
  const code = await new Promise((resolve) => child.on('close', resolve));
  for (const signal of SIGNALS) process.off(signal, passOn);

  if (code === 0 && !interrupted) {
    return console.error(`${loud ? `${title}: ` : ''}done in ${Math.round((Date.now() - startedAt) / 1000)} s`);
  }
  console.error();
  if (interrupted) throw new Error(`${title} was interrupted. Run the command again to carry on.`);
  for (const chunk of printed) process.stderr.write(chunk);
  throw new Error(`${title} failed. Put right what it says above, then run the command again.`);
}
