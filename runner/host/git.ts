import type { Environment } from '@steward/agents';
import { commandLine, excerpt, minutes } from '@steward/core';
import { argvAs, userOf } from './agent-user.ts';
import { RunnerProblem } from './problem.ts';
import { type Outcome, spawn } from './spawn.ts';

const TIMEOUT_MS = minutes(5);
const COMPLAINT_CHARS = 400;

type Options = { input?: string; timeoutMs?: number; encoding?: 'latin1' };

export function complaintOf({ timedOut, startError, stderr, exitCode }: Outcome): string {
  if (timedOut) return 'it did not answer in time';
  if (startError) return `it could not start (${startError})`;
  const lines = stderr.split('\n').filter((line) => line.trim() && !line.startsWith('hint:'));
  return excerpt(lines.slice(0, 4).join(' '), COMPLAINT_CHARS) || `it exited with ${exitCode}`;
}

/** Git in one folder. It never prompts, and never takes a lock merely to look. */
export class Git {
  constructor(
    readonly folder: string,
    readonly env: Environment,
  ) {}

  /** An agent's repository can name any folder as its own, so git never goes from theirs to one of the runner's. */
  in(folder: string): Git {
    if (userOf(this.folder) && !userOf(folder))
      throw new RunnerProblem(`${folder} is outside the agents’ own folders.`);
    return new Git(folder, this.env);
  }

  attempt(args: string[], { timeoutMs = TIMEOUT_MS, ...rest }: Options = {}): Promise<Outcome> {
    const fixed = { GIT_TERMINAL_PROMPT: '0', GIT_OPTIONAL_LOCKS: '0', GIT_NO_REPLACE_OBJECTS: '1', LANGUAGE: 'en' };
    // Before git 2.42, a repository's setting overrules the variable. Its monitor is a program, which any look would start.
    const git = ['git', '-C', this.folder, '-c', 'core.useReplaceRefs=false', '-c', 'core.fsmonitor='] as const;
    return spawn({ argv: [...git, ...args], env: { ...this.env, ...fixed }, place: this.folder, timeoutMs, ...rest });
  }

  /** Its output without the last newline. A failure throws, with git's own words. */
  async run(args: string[], options?: Options): Promise<string> {
    const outcome = await this.attempt(args, options);
    if (outcome.exitCode !== 0) throw new RunnerProblem(`git ${args[0]} failed: ${complaintOf(outcome)}`);
    return outcome.stdout.replace(/\n$/, '');
  }

  /** Its output, or null if it failed. For questions to which git answers "no" by failing. */
  async ask(args: string[], options?: Options): Promise<string | null> {
    const { exitCode, stdout } = await this.attempt(args, options);
    return exitCode === 0 ? stdout.replace(/\n$/, '') : null;
  }

  /** Its output as a list: NUL-separated when `-z` is among the arguments, and one per line otherwise. */
  async list(args: string[], options?: Options): Promise<string[]> {
    return (await this.run(args, options)).split(args.includes('-z') ? '\0' : '\n').filter(Boolean);
  }

  async bytesOf(blob: string): Promise<Buffer> {
    const args = ['cat-file', 'blob', blob];
    const outcome = await this.attempt(args, { encoding: 'latin1' });
    if (outcome.exitCode !== 0) throw new RunnerProblem(`git cat-file failed: ${complaintOf(outcome)}`);
    return Buffer.from(outcome.stdout, 'latin1');
  }

  commitOf(revision: string): Promise<string | null> {
    return this.ask(['rev-parse', '--quiet', '--verify', '--end-of-options', `${revision}^{commit}`]);
  }

  async isAncestor(commit: string, of: string): Promise<boolean> {
    return (await this.ask(['merge-base', '--is-ancestor', commit, of])) !== null;
  }
}

/** Adds git settings for one process and its children, after any that the environment has already. */
export function withGitConfig(env: Environment, settings: [key: string, value: string][]): Environment {
  const first = Number(env.GIT_CONFIG_COUNT ?? 0);
  const result: Environment = { ...env, GIT_CONFIG_COUNT: String(first + settings.length) };
  settings.forEach(([key, value], index) => {
    result[`GIT_CONFIG_KEY_${first + index}`] = key;
    result[`GIT_CONFIG_VALUE_${first + index}`] = value;
  });
  return result;
}

/** Options with which a fetch from, or a push to, an agent's repository runs its far end as that agent. */
export function farEnd(end: 'upload-pack' | 'receive-pack', repository: string): string[] {
  const user = userOf(repository);
  const settings = ['-c', 'uploadpack.allowAnySHA1InWant=true', '-c', 'receive.shallowUpdate=true'];
  return user ? [`--${end}=${commandLine(argvAs(user, ['git', ...settings, end]))}`] : [];
}
