import { existsSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { quoteWord } from '@steward/core';
import { ask, type Plan, STOP_SECONDS, type Supervisor, tell } from './supervisor.ts';

const uid = (): string => String(process.getuid?.());

/** A shell from `su` or `sudo -i` is not told where its user's systemd listens. */
function withBus(): NodeJS.ProcessEnv {
  const usual = `/run/user/${uid()}`;
  return process.env.XDG_RUNTIME_DIR || !existsSync(usual) ? process.env : { ...process.env, XDG_RUNTIME_DIR: usual };
}

const systemctl = (...args: string[]): [[string, ...string[]], NodeJS.ProcessEnv] => [
  ['systemctl', '--user', ...args],
  withBus(),
];

const hex = (character: string): string => `\\x${character.charCodeAt(0).toString(16).padStart(2, '0')}`;
/** One word to systemd, which reads C's escapes, and `%` as the start of a specifier. */
const quoted = (word: string): string =>
  `"${word
    .replace(/["\\]/g, '\\$&')
    .replace(/\p{Cc}/gu, hex)
    .replaceAll('%', '%%')}"`;

const describe = ({ title, argv, env }: Plan): string => `# Written by Steward. Installing again replaces it.
[Unit]
Description=${title}
StartLimitIntervalSec=0

[Service]
ExecStart=${argv.map((word) => quoted(word).replaceAll('$', () => '$$')).join(' ')}
${Object.entries(env)
  .map(([name, value]) => `Environment=${quoted(`${name}=${value}`)}`)
  .join('\n')}
Restart=on-failure
RestartSec=5
TimeoutStopSec=${STOP_SECONDS}
# Stopping Steward must not end an agent's session, nor a test that runs out of memory stop Steward.
KillMode=process
OOMPolicy=continue

[Install]
WantedBy=default.target
`;

const lingers = async (): Promise<boolean> =>
  (await ask(['loginctl', 'show-user', uid(), '--property=Linger'])).text === 'Linger=yes';

export const systemd: Supervisor = {
  kind: 'systemd',
  probe: () => ask(...systemctl('show-environment')),
  fileOf: (name) => join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'systemd/user', `${name}.service`),
  describe,
  async start(name, file) {
    // By its path, since this shell's XDG_CONFIG_HOME may not be systemd's.
    await tell(...systemctl('enable', file));
    await tell(...systemctl('daemon-reload'));
    await tell(...systemctl('start', `${name}.service`));
  },
  stop: (name) =>
    tell(...systemctl('stop', `${name}.service`)).catch((error: Error) => {
      if (!error.message.includes('not loaded')) throw error;
    }),
  async forget(name, file) {
    await ask(...systemctl('disable', `${name}.service`));
    rmSync(file, { force: true });
    await tell(...systemctl('daemon-reload'));
  },
  isRunning: async (name) => (await ask(...systemctl('is-active', `${name}.service`))).ok,
  async linger() {
    if (!(await lingers())) await ask(['loginctl', '--no-ask-password', 'enable-linger', uid()]);
  },
  async checkLogout() {
    const name = 'Logout';
    if (await lingers()) return { name, ok: true, text: 'It goes on after you log out, and starts with the machine.' };
    const command = `sudo loginctl enable-linger ${quoteWord(process.env.USER || uid())}`;
    return {
      name,
      ok: false,
      text: `It and its agents stop when you log out, since lingering is off. Run \`${command}\`.`,
    };
  },
  hints: (name) => ({
    restart: `systemctl --user restart ${name}`,
    stop: `systemctl --user stop ${name}`,
    output: `journalctl --user -u ${name}`,
  }),
};
