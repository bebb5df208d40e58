/**
 * A demo is two processes. The keeper, which is `steward demo` or the Steward whose button was pressed, builds a stage.
 * The host runs a Steward on it, with nothing of the keeper's environment. Each cleans up when the other ends.
 */
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { seconds } from '@steward/core';
import { Problem } from '../problem.ts';
import { environmentIn, furnish, makeRoot, stewardHomeIn } from './stage.ts';
import { strike, sweep } from './strike.ts';

export type Plan = { port: number; returnUrl: string | null; lifeMs: number | null };
export type DemoAccess = { url: string; signInUrl: string };
/** The host answers each message from its keeper with a fresh link, once it is up. */
export type Report = { access: DemoAccess } | { problem: string };

export type KeptDemo = {
  /** Its STEWARD_HOME. */
  home: string;
  /** Null if it was ended first. */
  signIn(): Promise<DemoAccess | null>;
  /** Settles when nothing is left of it, and rejects if it failed. */
  ended: Promise<void>;
  end(): Promise<void>;
};

const STOP_MS = seconds(8);

/** This code runs from dist/. */
const compiled = (name: string): URL => new URL(name, import.meta.url);

export function keepDemo(plan: Plan, env: NodeJS.ProcessEnv): KeptDemo {
  const root = makeRoot(env);
  // Out of the terminal's process group, so that whatever ends the keeper leaves the host to clean up.
  const host = fork(compiled('demo-host.js'), [JSON.stringify({ ...plan, root })], {
    ...{ cwd: '/', env: environmentIn(root, env), execArgv: [] },
    ...{ detached: true, stdio: ['ignore', 'ignore', 'ignore', 'ipc'] },
  });
  const waiting: ((access: DemoAccess) => void)[] = [];
  let problem: unknown;
  let wasEnded = false;
  host.on('message', (report: Report) => {
    if ('access' in report) waiting.shift()?.(report.access);
    else problem ??= new Problem(report.problem);
  });

  async function cleanUp(): Promise<void> {
    const [[code, signal]] = await Promise.all([once(host, 'exit'), once(host, 'disconnect'), sweep(env)]).finally(() =>
      strike(root),
    );
    if (problem) throw problem;
    if (code !== 0 && !wasEnded) throw new Problem(`The demo’s process ended (${signal ?? code}). Start it again.`);
  }
  const ended = cleanUp();

  async function end(): Promise<void> {
    wasEnded = true;
    host.kill('SIGTERM');
    const lastResort = setTimeout(() => host.kill('SIGKILL'), STOP_MS);
    await ended.catch(() => {}).finally(() => clearTimeout(lastResort));
  }

  try {
    furnish(root, compiled('demo-agent.js'), env);
  } catch (error) {
    problem = error;
    void end();
  }

  function signIn(): Promise<DemoAccess | null> {
    // A host that has gone takes no message, and `ended` says why.
    if (!problem) host.send('sign in', () => {});
    return Promise.race([new Promise<DemoAccess>((resolve) => waiting.push(resolve)), ended.then(() => null)]);
  }

  return { home: stewardHomeIn(root), signIn, ended, end };
}
