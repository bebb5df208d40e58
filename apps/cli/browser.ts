import { type Format, remark, toJson } from './output.ts';

/** With no desktop, the link would go to a text browser that nobody sees, and be used up. */
const hasBrowser = (env: NodeJS.ProcessEnv): boolean =>
  process.platform !== 'linux' || Boolean(env.DISPLAY || env.WAYLAND_DISPLAY || env.WSL_DISTRO_NAME || env.BROWSER);

/** Prints the one line of stdout, and opens its link. */
export async function offerSignIn(
  options: Format & { open: boolean },
  access: { url: string; signInUrl: string; home?: string },
  env: NodeJS.ProcessEnv,
): Promise<void> {
  process.stdout.write(`${options.json ? toJson(access) : `Sign in (the link works once): ${access.signInUrl}`}\n`);
  if (!options.open || !hasBrowser(env)) return;
  const { default: open } = await import('open');
  await open(access.signInUrl).catch(() => remark('Open the link in a browser.'));
}
