/** `steward up --install`. The service shows nobody a sign-in link, so the first is asked for here, as `steward login` does. */
import { api, stewardUrl } from '../api.ts';
import { offerSignIn } from '../browser.ts';
import { describeChecks } from '../commands/doctor.ts';
import { stewardHome } from '../home.ts';
import { lockHome } from '../home-lock.ts';
import { checkRunner } from '../host/check.ts';
import { checkPrograms } from '../host/pair.ts';
import { refusePaired } from '../host/pairing.ts';
import { paragraphs, remark } from '../output.ts';
import type { Address } from '../up/plane.ts';
import type { UpOptions } from '../up/up.ts';
import { installService, mustFindSupervisor, ownEntry } from './install.ts';
import { offerCommand } from './launcher.ts';
import { readService } from './record.ts';

/** What is not `typed` stays as it was installed, since runners dial that address. */
export async function installUp(
  { keep, ...options }: UpOptions & { keep?: string[] },
  typed: Partial<Address>,
): Promise<void> {
  const home = stewardHome();
  const { host, port } = { ...options, ...readService(home)?.address, ...typed };
  await checkPrograms();
  refusePaired(home);
  const supervisor = await mustFindSupervisor('steward up');
  (await lockHome(home))?.release();
  const args = ['up', '--host', host, '--port', String(port)];
  await installService(home, supervisor, { role: 'up', args, keep, address: { host, port } });

  // These would lead to some other Steward.
  delete process.env.STEWARD_URL;
  delete process.env.STEWARD_TOKEN;
  const url = stewardUrl();
  const advice = `Steward is running at ${url}. \`steward login\` prints a new link, and \`steward uninstall\` undoes this.`;
  remark(
    `\n${paragraphs(describeChecks(await checkRunner(home)), advice, await offerCommand(home, await ownEntry(home)))}\n`,
  );
  await offerSignIn(options, { url, signInUrl: (await api.me.signInLink({})).url }, process.env);
}
