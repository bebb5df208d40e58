import { type Demo, describeFault } from '@steward/control';
import { offerSignIn } from '../browser.ts';
import { forgetAccess, stewardHome } from '../home.ts';
import { refusePaired } from '../host/pairing.ts';
import { Lifetime } from '../lifetime.ts';
import { openLogFile } from '../log.ts';
import { type Format, remark } from '../output.ts';
import { asService, serviceKind } from '../service/inside.ts';
import { checkAddress, checkPrograms, checkRedis, claimHome } from './checks.ts';
import { offerDemo } from './demo-button.ts';
import { collectStrays } from './log.ts';
import type { Address } from './plane.ts';
import { startServices } from './services.ts';

export { server, worker } from './apart.ts';
export { backUpTo } from './backup.ts';
export { restoreFrom } from './restore.ts';

export type UpOptions = Format & Address & { open: boolean };

/** `inside` makes this Steward a demo. */
export async function start(
  { host, port }: Address,
  lifetime: Lifetime,
  inside?: Demo,
): Promise<{ url: string; signInUrl: string }> {
  // Next adds NODE_ENV and more to the process's own, which the agents must not inherit.
  const env = { ...process.env };
  const home = stewardHome();

  const warning = await checkPrograms(env);
  refusePaired(home);
  lifetime.add('the lock', (await claimHome(home)).release);
  forgetAccess(home);
  await checkAddress(host, port);
  await checkRedis(env.REDIS_URL);
  if (warning) remark(warning);

  const { log, path, close } = openLogFile(home);
  lifetime.add('the log', close);
  collectStrays(log);
  const demo = inside ?? offerDemo(env, lifetime);
  const access = await startServices({ home, host, port, env, log, lifetime, demo });
  log.info({ url: access.url }, 'Steward is up');
  const next = serviceKind()
    ? '`steward login` prints a sign-in link'
    : 'Ctrl-C stops it and leaves the agents running';
  remark(`\nSteward is running at ${access.url}, and logs to ${path}.\n${next}.\n`);
  return access;
}

/** Runs until it is signalled. A part that would not stop may still hold handles, so the caller ends the process. */
async function run(options: UpOptions): Promise<void> {
  const lifetime = new Lifetime();
  try {
    const access = await start(options, lifetime);
    // A service's output is a log, where no link may go.
    if (!serviceKind()) await offerSignIn(options, access, process.env);
    await lifetime.stopAsked;
    remark('\nStopping. The agents keep running, and the next start picks them up.');
  } catch (error) {
    if (!lifetime.signal.aborted) throw error;
  } finally {
    await lifetime.stop((name, error) => remark(`Could not stop ${name} in order: ${describeFault(error).fault}`));
  }
}

export const up = (options: UpOptions): Promise<void> => asService(stewardHome(), () => run(options));
