/** Signs in the commands on a server's own host. Several servers, or an `up`, may share a home: the first that runs has it. */
import { mkdirSync } from 'node:fs';
import { seconds } from '@steward/core';
import { type Access, forgetAccess, readAccess, saveAccess, stewardHome } from '../home.ts';
import { codeOf } from '../problem.ts';
import type { Process } from './plane.ts';

const LOOK_AGAIN_MS = seconds(10);

function addressIn(home: string): string | undefined {
  try {
    return readAccess(home)?.url;
  } catch {
    return undefined;
  }
}

/** One that is slow to answer is still there. */
const isRunning = (url: string): Promise<boolean> =>
  fetch(`${url}/healthz`, { method: 'HEAD', signal: AbortSignal.timeout(seconds(2)) }).then(
    () => true,
    (error: Error) => error.name === 'TimeoutError',
  );

export async function offerAccess({ log, lifetime }: Process, access: Access): Promise<void> {
  const home = stewardHome();
  let hasWarned = false;

  async function offer(): Promise<void> {
    const other = addressIn(home);
    if (lifetime.signal.aborted || (other && other !== access.url && (await isRunning(other)))) return;
    try {
      mkdirSync(home, { recursive: true, mode: 0o700 });
      saveAccess(home, access);
    } catch (error) {
      // Another server may have written it at the same moment.
      if (hasWarned || addressIn(home)) return;
      hasWarned = true;
      log.warn(
        { home, cause: codeOf(error) },
        '`steward login` will not work here, since STEWARD_HOME cannot be written. Set it to a folder that can.',
      );
    }
  }

  const timer = setInterval(() => addressIn(home) !== access.url && offer(), LOOK_AGAIN_MS);
  lifetime.add('the local sign-in', () => {
    clearInterval(timer);
    if (addressIn(home) === access.url) forgetAccess(home);
  });
  await offer();
}
