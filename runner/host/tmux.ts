/** One tmux server. Steward's own reads no config, and outlives the runner. Keys go through `rounds/keys.ts` alone. */
import { randomBytes } from 'node:crypto';
import { statSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Environment } from '@steward/agents';
import { seconds } from '@steward/core';
import pLimit from 'p-limit';
import { argvAs, userOf } from './agent-user.ts';
import { makeFolder } from './files.ts';
import { FORMAT, LISTING_FORMAT, type Pane, parsePane, TAG } from './pane.ts';
import { RunnerProblem } from './problem.ts';
import { type Outcome, spawn, spawnInTerminal } from './spawn.ts';

const TIMEOUT_MS = seconds(5);
const WINDOW = ['-x', '160', '-y', '50'];
/** tmux takes about 16 KB of command line. */
const CAPTURES_PER_CALL = 150;
/** Separates screens. No pane can show it, since no pane can know it. */
const DIVIDER = randomBytes(8).toString('hex');
const NO_SERVER =
  /no server running|error connecting to .*\((No such file or directory|Connection refused)\)|no current target/;
/** Runs a command in a cgroup of its own, which lasts as long as anything that it started. */
const IN_OWN_SCOPE = [
  'systemd-run',
  '--user',
  '--scope',
  '--quiet',
  '--collect',
  '--description=Steward sessions',
  '--',
] as const;

export class Tmux {
  /** Closing the last session ends the server, which must not fall in the middle of opening another. */
  private readonly oneAtATime = pLimit(1);
  private readonly env: Environment;
  /** How `systemd-run` finds the user's systemd. */
  private readonly bus: Environment;

  constructor(
    readonly socket: string,
    env: Environment,
    private readonly isUnderSystemd = false,
  ) {
    // The server hands its environment to every pane and shows it to any client, so it gets no credentials.
    const harmless = Object.entries(env).filter(([name]) =>
      /^(PATH|HOME|SHELL|USER|LANG|LC_\w+|TMUX_TMPDIR)$/.test(name),
    );
    this.env = Object.fromEntries(harmless);
    this.bus = Object.fromEntries(
      Object.entries(env).filter(([name]) => /^(XDG_RUNTIME_DIR|DBUS_SESSION_BUS_ADDRESS)$/.test(name)),
    );
  }

  argv(args: string[]): [string, ...string[]] {
    return ['tmux', '-u', '-f', '/dev/null', '-S', this.socket, ...args];
  }

  /** For a person's terminal. A server can make its client run a command, so the client has only the server's authority. */
  attachArgv(target: string): [string, ...string[]] {
    return argvAs(userOf(this.socket), this.argv(['attach-session', '-t', target]));
  }

  run(args: string[], input?: string): Promise<Outcome> {
    return spawn({ argv: this.argv(args), env: this.env, cwd: '/', place: this.socket, input, timeoutMs: TIMEOUT_MS });
  }

  /** For commands that take a few seconds, and print as they go. */
  runInTerminal(args: string[], onOutput: (output: string) => void): Promise<void> {
    return spawnInTerminal(
      { argv: this.argv(args), env: this.env, cwd: '/', place: this.socket, timeoutMs: 2 * TIMEOUT_MS },
      onOutput,
    );
  }

  /** Every pane, or null when the server gave no answer, which says nothing about them. */
  async survey(): Promise<Pane[] | null> {
    const { exitCode, stdout, stderr } = await this.run(['list-panes', '-a', '-F', LISTING_FORMAT]);
    if (exitCode === 0) return stdout.split('\n').filter(Boolean).map(parsePane);
    return NO_SERVER.test(stderr) ? [] : null;
  }

  /** A pane's screen with its facts of the same moment, or null if it is no longer the same pane. */
  async capture(pane: Pane): Promise<{ pane: Pane; screen: string } | null> {
    const target = ['-p', '-t', pane.id];
    // The notice that a pane is dead scrolls its first line away, which may be all that a failed start printed.
    const from = pane.dead ? ['-S', '-5'] : [];
    const { exitCode, stdout } = await this.run([
      'display-message',
      ...target,
      FORMAT,
      ';',
      'capture-pane',
      '-e',
      ...from,
      ...target,
    ]);
    if (exitCode !== 0) return null;
    const lineEnd = stdout.indexOf('\n');
    const now = parsePane(stdout.slice(0, lineEnd));
    const same = now.serverPid === pane.serverPid && now.tag === pane.tag && now.pid === pane.pid;
    return same ? { pane: now, screen: stdout.slice(lineEnd + 1) } : null;
  }

  /** The screens of many panes, by their ids, in few calls. A pane that has just closed cuts its call short. */
  async captureAll(panes: Pane[]): Promise<Map<string, string>> {
    const screens = new Map<string, string>();
    for (let first = 0; first < panes.length; first += CAPTURES_PER_CALL) {
      const some = panes.slice(first, first + CAPTURES_PER_CALL);
      const { stdout } = await this.run(
        some.flatMap(({ id }) => ['capturep', '-pet', id, ';', 'display', '-p', `${DIVIDER}${id.slice(1)}`, ';']),
      );
      const parts = stdout.split(new RegExp(`${DIVIDER}(\\d+)\n`));
      for (let at = 0; at + 1 < parts.length; at += 2) if (parts[at]) screens.set(`%${parts[at + 1]}`, parts[at] ?? '');
    }
    return screens;
  }

  /** Runs `script` in a new session, or again in the dead pane that it had, where a person may be attached. */
  async open(tag: string, script: string, deadPane: Pane | null): Promise<void> {
    this.claimSocketFolder();
    const command = ['/bin/sh', script];
    const option = (name: string, value: string): string[] => [';', 'set-option', '-p', '-t', `=${tag}:`, name, value];
    const args = deadPane
      ? ['respawn-pane', '-t', deadPane.id, ...command]
      : ['new-session', '-d', '-s', tag, ...WINDOW, ...command, ...option('remain-on-exit', 'on'), ...option(TAG, tag)];
    await this.oneAtATime(async () => {
      let outcome = await this.runApart(args);
      if (/server exited|lost server/.test(outcome.stderr)) outcome = await this.runApart(args);
      if (outcome.exitCode === 0) return;
      throw new RunnerProblem(`tmux could not start the session: ${outcome.stderr.trim() || 'it gave no answer'}`);
    });
  }

  async close(pane: Pane): Promise<void> {
    const kill = `kill-session -t '${pane.sessionId}'`;
    await this.oneAtATime(() => this.run(['if-shell', '-F', `#{==:#{pid},${pane.serverPid}}`, kill]));
  }

  /** tmux can miss a child's end; any other child's makes it collect the status. */
  async collectStatuses(): Promise<void> {
    await this.run(['run-shell', 'true']);
  }

  /**
   * For a command that may start the server, which must not be born in the service's cgroup. Where systemd gives it no
   * scope, the unit's KillMode still spares it. Some versions of `systemd-run` would expand a `$`.
   */
  private async runApart(args: string[]): Promise<Outcome> {
    const argv = this.argv(args);
    if (!this.isUnderSystemd || userOf(this.socket) || argv.some((word) => word.includes('$'))) return this.run(args);
    const env = { ...this.env, ...this.bus };
    const outcome = await spawn({ argv: [...IN_OWN_SCOPE, ...argv], env, cwd: '/', timeoutMs: TIMEOUT_MS });
    return outcome.exitCode === 0 ? outcome : this.run(args);
  }

  private claimSocketFolder(): void {
    const folder = dirname(this.socket);
    makeFolder(folder);
    if (statSync(folder).uid === (userOf(folder)?.uid ?? process.getuid?.())) return;
    throw new RunnerProblem(`${folder} belongs to another user, so Steward will not put its tmux socket there.`);
  }
}
