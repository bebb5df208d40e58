import { describeFault } from '@steward/control';
import open from 'open';
import { forgetAccess, stewardHome } from '../home.ts';
import { type Format, remark, toJson } from '../output.ts';
import { checkAddress, checkPrograms, checkRedis, claimHome } from './checks.ts';
import { Lifetime } from './lifetime.ts';
import { collectStrays, openLogFile } from './log.ts';
import { startServices } from './services.ts';

export type UpOptions = Format & { port: number; host: string; open: boolean };

/** With no desktop, the link would go to a text browser that nobody sees, and be used up. */
const hasBrowser = (env: NodeJS.ProcessEnv): boolean =>
  process.platform !== 'linux' || Boolean(env.DISPLAY || env.WAYLAND_DISPLAY || env.WSL_DISTRO_NAME || env.BROWSER);

async function start(options: UpOptions, lifetime: Lifetime): Promise<void> {
  // Next adds NODE_ENV and more to the process's own, which the agents must not inherit.
  const env = { ...process.env };
  const home = stewardHome();
  const { host, port } = options;

  const warning = await checkPrograms(env);
  lifetime.add('the lock', (await claimHome(home)).release);
  forgetAccess(home);
  await checkAddress(host, port);
  await checkRedis(env.REDIS_URL);
  if (warning) remark(warning);

  const { log, path, close } = openLogFile(home);
  lifetime.add('the log', close);
  collectStrays(log);
  const { url, signInUrl } = await startServices({ home, host, port, env, log, lifetime });
  log.info({ url }, 'Steward is up');

  remark(`\nSteward is running at ${url}, and logs to ${path}.\nCtrl-C stops it and leaves the agents running.\n`);
  process.stdout.write(
    `${options.json ? toJson({ url, signInUrl }) : `Sign in (the link works once): ${signInUrl}`}\n`,
  );
  if (options.open && hasBrowser(env)) await open(signInUrl).catch(() => remark('Open the link in a browser.'));
}

/** Runs until it is signalled. A part that would not stop may still hold handles, so the caller ends the process. */
export async function up(options: UpOptions): Promise<void> {
  const lifetime = new Lifetime();
  try {
    await start(options, lifetime);
    await lifetime.stopAsked;
    remark('\nStopping. The agents keep running, and the next start picks them up.');
  } catch (error) {
    if (!lifetime.signal.aborted) throw error;
  } finally {
    await lifetime.stop((name, error) => remark(`Could not stop ${name} in order: ${describeFault(error).fault}`));
  }
}
