/** The unpacked archives, side by side, each named after its checksum. The link `current` says which one starts. */
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { basename, join } from 'node:path';
import { seconds } from '@steward/core';
import { readIfPresent, syncFolder } from '../host/files.ts';
import { complaintOf } from '../host/git.ts';
import { hasCode, RunnerProblem } from '../host/problem.ts';
import { spawn } from '../host/spawn.ts';

const NAME_CHARS = 12;
const VERSION_NAME = new RegExp(`^[0-9a-f]{${NAME_CHARS}}$`);
/** A command that was started from an earlier version may still be running. */
const KEPT = 3;
const CHECKSUM_FILE = 'archive.sha256';

export const sha256Of = (bytes: Buffer): string => createHash('sha256').update(bytes).digest('hex');

/** Null for a folder that was not unpacked here. */
export const archiveIn = (folder: string): string | null =>
  readIfPresent(join(folder, CHECKSUM_FILE))?.toString() ?? null;

/** So that `current` cannot outlast, across a power cut, the files that it names. */
function syncAll(folder: string): void {
  for (const name of fs.readdirSync(folder, { recursive: true, encoding: 'utf8' })) syncFolder(join(folder, name));
}

export class Versions {
  readonly folder: string;
  readonly link: string;

  constructor(home: string) {
    this.folder = join(home, 'versions');
    this.link = join(this.folder, 'current');
  }

  get current(): string | null {
    return fs.existsSync(this.link) ? join(this.folder, fs.readlinkSync(this.link)) : null;
  }

  /** Returns the version's folder, which appears whole or not at all. */
  async unpack(archive: Buffer, env: NodeJS.ProcessEnv): Promise<string> {
    const sha256 = sha256Of(archive);
    const target = join(this.folder, sha256.slice(0, NAME_CHARS));
    if (archiveIn(target) === sha256) return target;
    fs.mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    const draft = fs.mkdtempSync(join(this.folder, '.unpacking-'));
    try {
      fs.writeFileSync(join(draft, 'archive'), archive);
      const outcome = await spawn({
        argv: ['tar', '-xzf', 'archive'],
        env: { PATH: env.PATH ?? '' },
        cwd: draft,
        timeoutMs: seconds(30),
      });
      if (outcome.exitCode !== 0) throw new RunnerProblem(`tar could not unpack the runner: ${complaintOf(outcome)}`);
      fs.rmSync(join(draft, 'archive'));
      fs.writeFileSync(join(draft, CHECKSUM_FILE), sha256);
      syncAll(draft);
      if (archiveIn(target) === sha256) return target;
      fs.rmSync(target, { recursive: true, force: true });
      fs.renameSync(draft, target);
      return target;
    } catch (error) {
      if (!hasCode(error, 'ENOSPC')) throw error;
      throw new RunnerProblem(`The disk is too full to unpack the runner in ${this.folder}. Make room, and try again.`);
    } finally {
      fs.rmSync(draft, { recursive: true, force: true });
    }
  }

  /** One rename, so every start finds the old version or the new. */
  switchTo(version: string): void {
    const [before, draft] = [this.current, `${this.link}.${process.pid}`];
    fs.rmSync(draft, { force: true });
    fs.symlinkSync(basename(version), draft);
    fs.renameSync(draft, this.link);
    syncFolder(this.folder);

    const others = fs
      .readdirSync(this.folder)
      .filter((name) => VERSION_NAME.test(name) && name !== basename(version) && name !== basename(before ?? ''))
      .map((name) => join(this.folder, name))
      .sort((one, other) => fs.statSync(other).mtimeMs - fs.statSync(one).mtimeMs);
    for (const old of others.slice(KEPT - 2)) fs.rmSync(old, { recursive: true, force: true });
  }
}
