import { offerSignIn } from '../browser.ts';
import { Lifetime } from '../lifetime.ts';
import { type Format, remark } from '../output.ts';
import { keepDemo } from './keeper.ts';

export type DemoOptions = Format & { port?: number; open: boolean };

/** Runs until it is signalled, or ended from its page. */
export async function demo(options: DemoOptions): Promise<void> {
  const lifetime = new Lifetime();
  remark('Starting the demo…');
  const kept = keepDemo({ port: options.port ?? 0, returnUrl: null, lifeMs: null }, process.env);
  void lifetime.stopAsked.then(kept.end);

  const access = await kept.signIn();
  if (access) {
    remark(`\nThe demo is running at ${access.url}. Its agents and their spend are scripted.`);
    remark('Ctrl-C ends it, and deletes everything that it made.\n');
    await offerSignIn(options, { ...access, home: kept.home }, process.env);
  }
  await kept.ended;
  remark('\nThe demo has ended, and left nothing behind. To watch agents of your own, run `steward up`.');
}
