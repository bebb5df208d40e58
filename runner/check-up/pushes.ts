/** Whether git can push from this process, which may lack the keys and helpers of a person's shell. Nothing is sent. */
import { existsSync } from 'node:fs';
import { excerpt, LIMITS, redact, seconds } from '@steward/core';
import type { Check } from '@steward/protocol';
import pLimit from 'p-limit';
import { RunnerConfig } from '../checkouts/config.ts';
import { Repository } from '../checkouts/repository.ts';
import { buildEnvironment } from '../host/environment.ts';
import { complaintOf, Git } from '../host/git.ts';
import { Home } from '../host/home.ts';
import { messageOf } from '../host/problem.ts';

const PUSH_MS = seconds(20);
const AT_ONCE = 8;
const NO_CHECKOUT = 'No checkout to try yet. Run `steward runner check` inside one, or once a project is added.';

const found = (ok: boolean, text: string): Check => ({
  name: 'Git push',
  ok,
  text: excerpt(redact(text), LIMITS.detailChars),
});

async function checkPush(repository: Repository): Promise<Check> {
  const { git } = repository;
  const remote = await repository.remote();
  if (!remote) return found(true, `${git.folder} has no remote, so its work stays on this host.`);
  const dryRun = ['push', '--dry-run', '--no-verify', '--force', '--', remote, 'HEAD:refs/heads/steward/check'];
  const outcome = await git.attempt(dryRun, { timeoutMs: PUSH_MS });
  if (outcome.exitCode === 0) return found(true, `${git.folder} can push to ${remote}.`);
  const cause = complaintOf(outcome).replace(/\.$/, '');
  return found(
    false,
    `${git.folder} cannot push to ${remote} (${cause}). Give it a key or a credential helper that asks for nothing.`,
  );
}

/** Every checkout in runner.yaml, and the repository that holds `folder`, if one does. */
export async function checkPushes(home: string, inherited: NodeJS.ProcessEnv, folder: string): Promise<Check[]> {
  const env = buildEnvironment(inherited);
  const { config } = new Home(home);
  const checkouts = existsSync(config) ? new RunnerConfig(config).checkouts : [];
  const repositories = checkouts.map(({ path, remote }) => new Repository(new Git(path, env), remote));
  const here = await new Git(folder, env).ask(['rev-parse', '--show-toplevel']);
  if (here && !checkouts.some(({ path }) => path === here)) repositories.push(new Repository(new Git(here, env)));
  if (repositories.length === 0) return [found(true, NO_CHECKOUT)];
  const inTurn = pLimit(AT_ONCE);
  return Promise.all(
    repositories.map((repository) =>
      inTurn(checkPush, repository).catch((error: unknown) =>
        found(false, `${repository.git.folder}: ${messageOf(error)}`),
      ),
    ),
  );
}
