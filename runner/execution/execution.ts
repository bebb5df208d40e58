/** Whose authority everything has that a model can influence: its processes, and the folders that they write. */
import { mkdirSync } from 'node:fs';
import type { Environment } from '@steward/agents';
import { replaceFile } from '../host/files.ts';
import { Git } from '../host/git.ts';
import { type Outcome, type Spawn, spawn } from '../host/spawn.ts';

type Job = Omit<Spawn, 'env'> & { env?: Environment };

export type Started = {
  pid: number | undefined;
  write(text: string): void;
  /** Closes its input. */
  end(): void;
  ended: Promise<Outcome>;
};

export class Execution {
  constructor(readonly env: Environment) {}

  spawn(job: Job): Promise<Outcome> {
    return spawn({ env: this.env, ...job });
  }

  /** A process that is talked to while it runs. Its `signal` ends it. */
  start({ onLine, ...job }: Omit<Job, 'input' | 'talk'> & { onLine(line: string): void }): Started {
    let started: Omit<Started, 'ended'> = { pid: undefined, write: () => {}, end: () => {} };
    const ended = this.spawn({ ...job, leaveNothing: true, talk: { onLine, onStart: (child) => (started = child) } });
    return { ...started, ended };
  }

  git(folder: string): Git {
    return new Git(folder, this.env);
  }

  async makeFolder(path: string): Promise<void> {
    mkdirSync(path, { recursive: true, mode: 0o700 });
  }

  async writeFile(path: string, text: string): Promise<void> {
    replaceFile(path, text);
  }
}
