/** What a program says its version is. Starting an agent CLI costs a second, so each is asked again only once it has changed. */
import { stat } from 'node:fs/promises';
import type { Environment } from '@steward/agents';
import { hours, type Instant, seconds } from '@steward/core';
import { VERSION_CHARS } from '@steward/protocol';
import { findProgram } from '../host/environment.ts';
import { spawn } from '../host/spawn.ts';

const TIMEOUT_MS = seconds(10);
/** A version manager's shim stays as it is while the program behind it changes. */
const LONGEST_KEPT_MS = hours(6);

type Known = { stamp: string; askedAt: Instant; version: Promise<string | null> };

export class ProgramVersions {
  private readonly known = new Map<string, Known>();

  constructor(private readonly env: Environment) {}

  /** Null for a program that is missing. The version is null for one that will not say. */
  async of(program: string, flag = '--version'): Promise<{ version: string | null } | null> {
    const path = await findProgram(program, this.env);
    const file = path && (await stat(path).catch(() => null));
    if (!path || !file) return null;
    // npm gives every file one mtime, so an upgrade may show only in the others.
    const stamp = [path, file.ino, file.size, file.mtimeMs, file.ctimeMs].join(' ');
    let known = this.known.get(program);
    if (known?.stamp !== stamp || Date.now() - known.askedAt > LONGEST_KEPT_MS) {
      known = { stamp, askedAt: Date.now(), version: this.ask(path, flag) };
      this.known.set(program, known);
    }
    return { version: await known.version };
  }

  private async ask(path: string, flag: string): Promise<string | null> {
    const job = { env: this.env, cwd: '/', timeoutMs: TIMEOUT_MS, leaveNothing: true };
    const said = await spawn({ ...job, argv: [path, flag] }).catch(() => null);
    return said?.exitCode === 0 ? (/\d+\.\d[\w.+-]*/.exec(said.stdout)?.[0].slice(0, VERSION_CHARS) ?? null) : null;
  }
}
