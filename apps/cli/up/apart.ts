/** `steward server` and `steward worker`: the control plane's parts as processes of their own, of which any number may run. */
import { type Control, describeFault, prepareOwner } from '@steward/control';
import { startHealthServer } from '@steward/server';
import { stewardHome } from '../home.ts';
import { Lifetime } from '../lifetime.ts';
import { checkAddress, checkRedis } from './checks.ts';
import { offerAccess } from './host-access.ts';
import { collectStrays, openLogStream } from './log.ts';
import { type Address, addControl, addServer, addWorker, joinDatabase, type Process } from './plane.ts';
import { readSecret, secretPath } from './secret.ts';
import { addressesFrom, sharedFrom } from './settings.ts';

export type WorkerOptions = { host: string; port?: number };

/** Runs until it is signalled. A part that would not stop may still hold handles, so the caller ends the process. */
async function run(
  role: 'server' | 'worker',
  { host, port }: WorkerOptions,
  start: (self: Process, control: Control) => Promise<void>,
): Promise<void> {
  const env = { ...process.env };
  const home = stewardHome();
  const { databaseUrl, secret } = sharedFrom(env, readSecret(home) && secretPath(home));
  const addresses = addressesFrom(env);
  if (port !== undefined) await checkAddress(host, port);
  await checkRedis(addresses.redisUrl);

  const self = { env, log: openLogStream(role), lifetime: new Lifetime() };
  const { log, lifetime } = self;
  try {
    const database = await joinDatabase(self, databaseUrl);
    collectStrays(log);
    if (!addresses.publicUrl) log.warn('STEWARD_PUBLIC_URL is not set, so links lead to a server’s own address');
    await start(self, await addControl(self, { ...addresses, database, secret, command: `steward ${role}` }));
    await lifetime.stopAsked;
    log.info(`The ${role} is stopping`);
  } catch (error) {
    if (!lifetime.signal.aborted) throw error;
  } finally {
    await lifetime.stop((part, error) => log.warn({ ...describeFault(error), part }, 'A part did not stop in order'));
  }
}

export const server = (address: Address): Promise<void> =>
  run('server', address, async (self, control) => {
    const token = await prepareOwner(control);
    const url = await addServer(self, control, address);
    await offerAccess(self, { url, token });
    self.log.info({ url }, 'The server is up. To sign in as the owner, run `steward login` on this host');
  });

export const worker = ({ host, port }: WorkerOptions): Promise<void> =>
  run('worker', { host, port }, async (self, control) => {
    addWorker(self, control);
    const health = port === undefined ? undefined : await startHealthServer(control, host, port);
    if (health) self.lifetime.add('the health port', () => health.stop());
    self.log.info({ url: health?.url }, 'The worker is up');
  });
