import { rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { quoteWord, seconds } from '@steward/core';
import { Problem } from '../problem.ts';
import { ask, type Plan, STOP_SECONDS, type Supervisor, tell } from './supervisor.ts';

/** The session at the Mac's screen, whose keychain holds the agents' logins. */
const domain = (): string => `gui/${process.getuid?.()}`;
const labelOf = (name: string): string => `local.${name}`;
const targetOf = (name: string): string => `${domain()}/${labelOf(name)}`;

const escaped = (text: string): string => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
const string = (text: string): string => `<string>${escaped(text)}</string>`;

/** Without AbandonProcessGroup launchd ends what a job leaves behind, and without ProcessType it slows the agents down. */
const describe = ({ name, argv, env, logFile }: Plan): string => `<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<!-- Written by Steward. Installing again replaces it. -->
<plist version="1.0">
<dict>
  <key>Label</key>${string(labelOf(name))}
  <key>ProgramArguments</key>
  <array>${argv.map(string).join('')}</array>
  <key>EnvironmentVariables</key>
  <dict>
${Object.entries(env)
  .map(([variable, value]) => `    <key>${escaped(variable)}</key>${string(value)}`)
  .join('\n')}
  </dict>
  <key>RunAtLoad</key><true/>
  <key>KeepAlive</key><dict><key>SuccessfulExit</key><false/></dict>
  <key>ExitTimeOut</key><integer>${STOP_SECONDS}</integer>
  <key>AbandonProcessGroup</key><true/>
  <key>ProcessType</key><string>Interactive</string>
  <key>StandardOutPath</key>${string(logFile)}
  <key>StandardErrorPath</key>${string(logFile)}
</dict>
</plist>
`;

export const launchd: Supervisor = {
  kind: 'launchd',
  probe: () => ask(['launchctl', 'print', domain()]),
  fileOf: (name) => join(homedir(), 'Library/LaunchAgents', `${labelOf(name)}.plist`),
  describe,
  async start(name, file) {
    await ask(['launchctl', 'enable', targetOf(name)]);
    await tell(['launchctl', 'bootstrap', domain(), file]);
  },
  async stop(name) {
    await ask(['launchctl', 'bootout', targetOf(name)]);
    // That returns before the job has gone, and until then it cannot be loaded again.
    for (const deadline = Date.now() + seconds(STOP_SECONDS + 5); Date.now() < deadline; await sleep(200)) {
      if (!(await ask(['launchctl', 'print', targetOf(name)])).ok) return;
    }
    throw new Problem(`launchd has not stopped Steward. Look with \`launchctl print ${targetOf(name)}\`.`);
  },
  forget: async (_name, file) => rmSync(file, { force: true }),
  isRunning: async (name) => /\bpid = \d+/.test((await ask(['launchctl', 'print', targetOf(name)])).text),
  linger: async () => {},
  checkLogout: async () => ({
    name: 'Logout',
    ok: true,
    text: 'It outlasts this terminal and a locked screen. Logging out of the Mac’s desktop stops it until the next login.',
  }),
  hints: (name, logFile) => ({
    restart: `launchctl kickstart -k ${targetOf(name)}`,
    stop: `launchctl bootout ${targetOf(name)}`,
    output: `tail ${quoteWord(logFile)}`,
  }),
};
