/** Starts a runner with its desk, the same way alone and inside `steward up`. */
import type { Installation, RunnerOptions } from '@steward/runner';
import type { Lifetime } from '../lifetime.ts';
import { remark } from '../output.ts';
import { openDesk } from './desk.ts';

/** It is handed in because `up` has its own copy of the runner's code, and the other commands load one late. */
type Code = Pick<typeof import('@steward/runner'), 'startRunner' | 'checkHost' | 'checkPushes'>;

export async function attendRunner(
  { startRunner, checkHost, checkPushes }: Code,
  lifetime: Lifetime,
  options: RunnerOptions & { installation: Installation },
): Promise<void> {
  const { home, url, env, installation } = options;
  let connected = false;
  const runner = await startRunner({
    ...options,
    onProblem: remark,
    onLink(state): void {
      connected = state === 'connected';
      options.onLink?.(state);
    },
  });
  lifetime.add('the runner', runner.stop);
  const closeDesk = await openDesk(home, {
    status: () => ({ url, connected, installation }),
    check: async (folder) => (await Promise.all([checkHost(home, env), checkPushes(home, env, folder)])).flat(),
    upgrade: runner.upgrade,
  });
  lifetime.add('the desk', closeDesk);
}
