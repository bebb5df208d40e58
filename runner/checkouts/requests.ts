/** Answers the control plane's questions about a repository that a person wants to add. */
import { existsSync, statSync } from 'node:fs';
import { hostname } from 'node:os';
import { basename, dirname, isAbsolute } from 'node:path';
import { AGENT_NAMES, commandLine, excerpt, LIMITS } from '@steward/core';
import type { ApprovalRequest, CheckoutRecord, Proposal, RunnerReply, RunnerRequest } from '@steward/protocol';
import { answerForDiff } from '../diff/diff.ts';
import { admitCheckout } from '../execution/authority.ts';
import { Git } from '../host/git.ts';
import { messageOf, RunnerProblem } from '../host/problem.ts';
import { answerForDigest, isForDigest } from '../link/digest-requests.ts';
import { runOwnCommand } from '../operator/commands.ts';
import type { Parts } from '../parts.ts';
import { gatherFindings } from '../publish/findings.ts';
import { expandHome } from '../yaml/fields.ts';
import type { SetupStep } from './config.ts';
import { proposeCopies, proposeInstall } from './proposal.ts';
import { Repository } from './repository.ts';

/** The repository's own top folder, from any folder in it or in one of its worktrees. */
async function findRepository({ env }: Parts, typed: string): Promise<Git> {
  const path = expandHome(typed.trim());
  if (!isAbsolute(path)) throw new RunnerProblem(`${path} is not a full path. Start it with / or ~/.`);
  if (!existsSync(path) || !statSync(path).isDirectory()) {
    throw new RunnerProblem(`There is no folder ${path} on ${hostname()}. Check the path.`);
  }
  const git = new Git(path, env);
  const { exitCode, stderr } = await git.attempt(['rev-parse', '--show-toplevel']);
  if (exitCode !== 0 && /not a git repository|work tree/.test(stderr)) {
    throw new RunnerProblem(`${path} is not a git checkout. Choose one, or run \`git init\` there and make a commit.`);
  }
  const where = ['rev-parse', '--path-format=absolute', '--show-toplevel', '--git-common-dir'];
  const [top = path, common = ''] = await git.list(where);
  return git.in(basename(common) === '.git' ? dirname(common) : top);
}

async function inspect(parts: Parts, path: string): Promise<{ proposal: Proposal; install: SetupStep | null }> {
  const git = await findRepository(parts, path);
  await admitCheckout(parts, git.folder);
  const repository = new Repository(git);
  const install = await proposeInstall(git);
  const hindrances = await Promise.all(AGENT_NAMES.map((name) => parts.checkouts.hindranceAt(git.folder, name)));
  const installed = Math.max(
    hindrances.findIndex((kind) => kind !== 'agent_missing'),
    0,
  );
  const proposal: Proposal = {
    path: git.folder,
    name: excerpt(basename(git.folder), LIMITS.nameChars) || 'project',
    remote: await repository.shownAddress(),
    baseBranch: await repository.defaultBranch(),
    forge: await parts.forges.inspect(repository),
    install: install && commandLine(install.argv),
    copy: await proposeCopies(git),
    agent: AGENT_NAMES[installed] ?? 'claude',
    hindrance: hindrances[installed] ?? null,
  };
  return { proposal, install };
}

async function addCheckout(
  parts: Parts,
  request: Extract<RunnerRequest, { ask: 'add_checkout' }>,
): Promise<CheckoutRecord> {
  const { proposal, install } = await inspect(parts, request.path);
  const known = parts.config.checkouts.find(({ path }) => path === proposal.path);
  if (known) return parts.checkouts.refresh(known.project, proposal.forge);

  const stranger = request.copy?.find((file) => !proposal.copy.includes(file));
  if (stranger)
    throw new RunnerProblem(`${stranger} was not proposed. Other files to copy go in ${parts.home.config}.`);
  parts.config.add({
    project: request.projectId,
    path: proposal.path,
    baseBranch: proposal.baseBranch,
    setup: request.install && install ? [install] : [],
    copy: request.copy ?? proposal.copy,
  });
  return parts.checkouts.refresh(request.projectId, proposal.forge);
}

export async function answerRequest(
  parts: Parts,
  request: Exclude<RunnerRequest, ApprovalRequest>,
): Promise<RunnerReply> {
  try {
    if (isForDigest(request)) return await answerForDigest(parts, request);
    if (request.ask === 'diff') return await answerForDiff(parts, request);
    if (request.ask === 'issue') {
      const { projectId, reference } = request;
      return { ask: 'issue', issue: await parts.forges.use(projectId, (forge) => forge.openIssue(reference)) };
    }
    if (request.ask === 'save_task') {
      await parts.taskRemotes.handOver(request.taskId);
      return { ask: 'save_task' };
    }
    if (request.ask === 'findings') return { ask: 'findings', findings: await gatherFindings(parts, request.taskId) };
    if (request.ask === 'duty') return { ask: 'duty', line: await parts.duties.grant(request) };
    if (request.ask === 'own_command') return await runOwnCommand(parts, request);
    if (request.ask === 'upgrade') return await parts.upgrades.answer();
    if (request.ask === 'suggest') return { ask: 'suggest', suggestions: parts.slots.suggestions() };
    if (request.ask === 'inspect') return { ask: 'inspect', proposal: (await inspect(parts, request.path)).proposal };
    return { ask: 'add_checkout', checkout: await addCheckout(parts, request) };
  } catch (error) {
    return { ask: 'refused', reason: excerpt(messageOf(error), LIMITS.detailChars) };
  }
}
