/** A project's task remote, as its bare repository reaches it. Every push is a compare-and-swap. */
import { existsSync, realpathSync } from 'node:fs';
import { isAbsolute, resolve } from 'node:path';
import { excerpt, LIMITS, seconds } from '@steward/core';
import type { Repository } from '../checkouts/repository.ts';
import type { Git } from '../host/git.ts';
import { messageOf, RunnerProblem } from '../host/problem.ts';
import type { Parts } from '../parts.ts';
import { bareGit } from '../publish/bare.ts';
import { FETCH, type Revision, readTasks } from '../tasks/task-ref.ts';

const LIST_MS = seconds(20);
const REFS_PER_PUSH = 100;

/** An empty `to` deletes the ref, and an empty `from` means that it must not exist. */
export type Swap = { ref: string; from: string; to: string };

const isPath = (address: string): boolean => !/^[^/]*:/.test(address);

/** The same for every way of writing one repository's address. */
export function placeOf(address: string, folder: string): string {
  const local = address.replace(/^file:\/\//, '');
  if (isPath(local)) {
    const path = resolve(folder, local);
    return (existsSync(path) ? realpathSync(path) : path).replace(/\/?\.git$/, '');
  }
  const [, host, path = ''] =
    /^[\w+]+:\/\/(?:[^/]*@)?([^/:]*)(?::\d+)?(.*)$/.exec(address) ?? /^(?:[^:]*@)?([^:]*):(.*)$/.exec(address) ?? [];
  return `${host}/${path.replace(/^\/+|(\.git)?\/*$/g, '')}`.toLowerCase();
}

export const withoutCredentials = (address: string): string => address.replace(/^(https?:\/\/)[^/]*@/, '$1');

/** Git's complaint, without the advice that it adds to every one. */
export function troubleIn(error: unknown): string {
  const words = messageOf(error).replace(
    / fatal: Could not read from remote repository\..*|^git \S+ failed: |fatal: /gs,
    '',
  );
  return excerpt(words, LIMITS.detailChars / 2);
}

/** Where the project's own code goes, and so where no task may. */
async function publicPlaces(repository: Repository): Promise<string[]> {
  const remote = await repository.remote();
  const addresses = remote ? [...(await repository.addresses()), await repository.pushAddress(remote)] : [];
  return addresses.map((address) => placeOf(address, repository.git.folder));
}

export class TaskRemote {
  private constructor(
    private readonly git: Git,
    private readonly address: string,
    private readonly repository: Repository,
  ) {}

  static async open(parts: Parts, projectId: string): Promise<TaskRemote> {
    const { checkout, repository } = parts.checkouts.open(projectId);
    if (!checkout.taskRemote) throw new RunnerProblem(`This project has no taskRemote in ${parts.home.config}.`);
    // As the checkout would read it: the name of one of its remotes, or an address that `insteadOf` may rewrite.
    const written = await repository.git.run(['ls-remote', '--get-url', '--', checkout.taskRemote]);
    const address = isPath(written) && !isAbsolute(written) ? resolve(checkout.path, written) : written;
    if ((await publicPlaces(repository)).includes(placeOf(address, checkout.path))) {
      throw new RunnerProblem(
        'taskRemote is the project’s own remote, where tasks never go. Name a private repository.',
      );
    }
    await parts.tasks.repositoryOf(projectId);
    return new TaskRemote(await bareGit(parts, projectId), address, repository);
  }

  /** The commit of each of Steward's refs, by its name. */
  async list(): Promise<Map<string, string>> {
    const lines = await this.git.list(['ls-remote', '--', this.address, 'refs/steward/*'], { timeoutMs: LIST_MS });
    return new Map(lines.map((line) => [line.slice(line.indexOf('\t') + 1), line.slice(0, line.indexOf('\t'))]));
  }

  /** Brings a ref's objects, and returns its commit as it is now. */
  async fetch(ref: string): Promise<string> {
    const copy = ref.replace('refs/steward/', 'refs/steward/fetched/');
    await this.git.run([...FETCH, '--', this.address, `+${ref}:${copy}`]);
    return this.git.run(['rev-parse', '--verify', copy]);
  }

  async fetchTask(ref: string): Promise<Revision> {
    const [revision] = await readTasks(this.git, [await this.fetch(ref)]);
    if (!revision) throw new RunnerProblem(`${ref} holds no task.`);
    return revision;
  }

  async swap(swaps: Swap[]): Promise<void> {
    if (swaps.length > 0) await this.completeHistory();
    for (let start = 0; start < swaps.length; start += REFS_PER_PUSH) {
      const some = swaps.slice(start, start + REFS_PER_PUSH);
      const leases = some.map(({ ref, from }) => `--force-with-lease=${ref}:${from}`);
      await this.git.run([
        'push',
        '--quiet',
        ...leases,
        '--',
        this.address,
        ...some.map(({ ref, to }) => `${to}:${ref}`),
      ]);
    }
  }

  /** A remote refuses history that is cut off, as work from a shallow clone is. The checkout itself stays shallow. */
  private async completeHistory(): Promise<void> {
    if (!existsSync(resolve(this.git.folder, 'shallow'))) return;
    const remote = await this.repository.remote();
    if (!remote) throw new RunnerProblem('The checkout is a shallow clone with no remote to complete it from.');
    const address = await this.repository.pushAddress(remote);
    await this.git.run([...FETCH, '--unshallow', '--', address, '+refs/heads/*:refs/steward/fetched/heads/*']);
  }
}
