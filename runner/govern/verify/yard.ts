/**
 * A private temporary folder for one clean checkout, and the processes that are started in it. Its name says which
 * process owns it, so that the next verification can clear away what a killed one left.
 */
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Environment } from '@steward/agents';
import { minutes } from '@steward/core';
import { userOf } from '../../host/agent-user.ts';
import { makeTemporary } from '../../host/files.ts';
import { RunnerProblem } from '../../host/problem.ts';
import { allProcesses, type Process } from '../../host/processes.ts';
import { spawn } from '../../host/spawn.ts';
import { isWithin, orNull, realPathOf, statsOf, withFolders } from './paths.ts';

const NAME = /^steward-check-(\d+-(\w+))-\w{6}$/;
/** Inherited by all that a command starts, even by a daemon that leaves its process group. */
const MARK = 'STEWARD_CHECK';
/** A process may start another while it is being ended. */
const SWEEPS = 5;

const ownerName = ({ pid, started }: Process): string => `${pid}-${started.replace(/\W/g, '')}`;

const hasPackagesAbove = (folder: string): boolean =>
  withFolders(folder).some((above) => existsSync(`${above}/node_modules`));

export class Yard {
  private constructor(
    readonly folder: string,
    private readonly env: Environment,
  ) {}

  /** Node looks for packages in every folder above a file, so a yard is never under one that the maker works in. */
  static async open(env: Environment, awayFrom: string[]): Promise<Yard> {
    const apart = [env.TMPDIR || '/tmp', '/tmp', '/var/tmp']
      .map(realPathOf)
      .filter((folder) => existsSync(folder) && !awayFrom.some((makers) => isWithin(folder, makers)));
    // The agents' own is taken as it is written, since a link could lead out of their folders.
    const parent = userOf(env.HOME)?.env.TMPDIR ?? apart.find((folder) => !hasPackagesAbove(folder)) ?? apart[0];
    if (!parent) throw new RunnerProblem('There is no temporary folder outside the repository. Set TMPDIR to one.');
    const names = readdirSync(parent);
    const living = await allProcesses(env);
    const owners = new Set(living.map(ownerName));
    for (const name of names) {
      const owner = name.match(NAME)?.[1];
      const folder = join(parent, name);
      if (owner && !owners.has(owner) && statsOf(folder)?.uid === (userOf(folder)?.uid ?? process.getuid?.()))
        await new Yard(folder, env).close();
    }
    const self = living.find(({ pid }) => pid === process.pid);
    if (!self) throw new RunnerProblem('This host’s processes cannot be listed. Install ps.');
    return new Yard(makeTemporary(parent, `steward-check-${ownerName(self)}-`), env);
  }

  mark(step: string): Environment {
    return { [MARK]: `${this.folder}/${step}/` };
  }

  /** Ends what one step, or any, left running. Only Linux says what a process was started with. */
  async endProcesses(step?: string): Promise<void> {
    const mark = `\0${MARK}=${this.folder}/${step ? `${step}/` : ''}`;
    const ownerStarted = Number(this.folder.split('-').at(-2));
    const isMarked = ({ pid, started }: Process): boolean =>
      Number(started) >= ownerStarted && `\0${orNull(() => readFileSync(`/proc/${pid}/environ`))}`.includes(mark);
    for (let sweep = 0; sweep < SWEEPS; sweep++) {
      const left = (await allProcesses(this.env)).filter(isMarked);
      if (left.length === 0) return;
      for (const { pid } of left) orNull(() => process.kill(pid, 'SIGKILL'));
    }
  }

  /** What cannot be removed, such as files that a container wrote as root, is no reason to lose a result. */
  async close(): Promise<void> {
    await this.endProcesses();
    await this.remove().catch(async () => {
      // Go, for one, makes its folders read-only.
      const unlock = ['-type', 'd', '!', '-perm', '-700', '-exec', 'chmod', 'u+rwx', '{}', ';'];
      await spawn({ argv: ['find', this.folder, ...unlock], env: this.env, timeoutMs: minutes(5) });
      await this.remove().catch(() => {});
    });
  }

  private async remove(): Promise<void> {
    if (!userOf(this.folder)) return rm(this.folder, { recursive: true, force: true, maxRetries: 2 });
    const { exitCode } = await spawn({
      argv: ['rm', '-rf', this.folder],
      env: this.env,
      place: this.folder,
      timeoutMs: minutes(5),
    });
    if (exitCode !== 0) throw new RunnerProblem(`${this.folder} cannot be removed.`);
  }
}
