/** The commit that a target's ref names now: a branch, a tag, or a commit of the project. */
import type { Repository } from '../checkouts/repository.ts';
import { RunnerProblem } from '../host/problem.ts';
import { FETCH } from '../tasks/task-ref.ts';

async function tagged(repository: Repository, name: string): Promise<string | null> {
  const { git } = repository;
  const remote = await repository.remote();
  if (!remote) return git.commitOf(`refs/tags/${name}`);
  const copy = `refs/steward/tags/${name}`;
  const fetched = await repository.exclusively(() => git.ask([...FETCH, '--', remote, `+refs/tags/${name}:${copy}`]));
  return fetched === null ? null : git.commitOf(copy);
}

export async function commitAt(repository: Repository, ref: string, baseBranch: string): Promise<string> {
  const { git } = repository;
  if (ref === baseBranch) return repository.fetchTip(ref);
  const isName = (await git.ask(['check-ref-format', `refs/heads/${ref}`])) !== null;
  const named = isName && ((await repository.fetchTip(ref).catch(() => null)) ?? (await tagged(repository, ref)));
  if (named) return named;
  // This also says so if it is the remote that is away.
  await repository.fetchTip(baseBranch);
  const commit = /^[0-9a-f]{7,64}$/.test(ref) && (await git.commitOf(ref));
  if (commit) return commit;
  throw new RunnerProblem(`There is no branch, tag or commit called ${ref}.`);
}
