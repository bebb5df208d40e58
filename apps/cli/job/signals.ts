/**
 * Gives a job each signal once. It shares our process group, so that it keeps the terminal, and gets a Ctrl-C without
 * our help; many programs take a second one as "quit now". Node does not say whom a signal was for, so an idle shell in
 * the same group bears witness: if it still answers, the signal was ours alone.
 */
import { type ChildProcess, spawn } from 'node:child_process';

const PASSED_ON = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT', 'SIGUSR1', 'SIGUSR2'] as const;
const LAST_REPORT_MS = 2000;
const WITNESS = `trap exit ${PASSED_ON.map((name) => name.slice(3)).join(' ')}; while read -r _; do echo; done`;

/** Returns a way to ask whether the group has had a signal. */
function callWitness(): () => Promise<boolean> {
  const shell = spawn('/bin/sh', ['-c', WITNESS], { stdio: ['pipe', 'pipe', 'ignore'], env: {} });
  const left = new Promise<boolean>((answer) => shell.on('close', () => answer(true)).on('error', () => answer(false)));
  shell.stdin.on('error', () => {});
  return () => {
    shell.stdin.end('\n');
    return Promise.race([new Promise<boolean>((answer) => shell.stdout.once('data', () => answer(false))), left]);
  };
}

/** Starts the job only once no signal can slip past. Returns it, and what to call when it has ended. */
export function withSignals(
  start: () => ChildProcess,
  onSignal: (signal: NodeJS.Signals) => void,
): { job: ChildProcess; release(): void } {
  let groupHadIt = callWitness();
  async function passOn(signal: NodeJS.Signals): Promise<void> {
    onSignal(signal);
    const asked = groupHadIt();
    groupHadIt = callWitness();
    if (!(await asked)) job.kill(signal);
  }
  for (const signal of PASSED_ON) process.on(signal, passOn);
  const job = start();
  function release(): void {
    // A signal that is already on its way must not cost the last report. Any later one ends us as usual.
    setTimeout(() => {
      for (const signal of PASSED_ON) process.off(signal, passOn);
    }, LAST_REPORT_MS).unref();
  }
  return { job, release };
}
