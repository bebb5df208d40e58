import type { Demo } from '@steward/control';
import { minutes } from '@steward/core';
import { DEMO_MINUTES } from '@steward/protocol';
import { type KeptDemo, keepDemo } from '../demo/keeper.ts';
import type { Lifetime } from '../lifetime.ts';
import { Problem } from '../problem.ts';

/** Keeps one demo at a time for the first-run page. It ends with this Steward at the latest. */
export function offerDemo(env: NodeJS.ProcessEnv, lifetime: Lifetime): Demo {
  let kept: KeptDemo | null = null;
  lifetime.add('the demo', () => kept?.end());

  async function open(returnUrl: string): Promise<string> {
    const running = kept;
    const joined = await running?.signIn().catch(() => null);
    if (joined) return joined.signInUrl;
    if (kept === running) kept = keepDemo({ port: 0, returnUrl, lifeMs: minutes(DEMO_MINUTES) }, env);
    const access = await kept?.signIn();
    if (!access) throw new Problem('The demo was ended as it started. Start it again.');
    return access.signInUrl;
  }

  return { side: 'outside', open };
}
