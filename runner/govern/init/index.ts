/** `steward govern init`: a first contract, from what a repository holds. */
import { lstatSync } from 'node:fs';
import { basename, join } from 'node:path';
import { type AgentName, CONTRACT_FILE, type Contract, GOVERN_LIMITS } from '@steward/core';
import { proposeInstall } from '../../checkouts/proposal.ts';
import { findProgram } from '../../host/environment.ts';
import { replaceFile } from '../../host/files.ts';
import { RunnerProblem } from '../../host/problem.ts';
import { excuseOfStep } from '../audit/cannot-fail.ts';
import { faultsOf, filesOfGate } from '../audit/contract-faults.ts';
import { globsOfTests, isTest } from '../audit/test-globs.ts';
import { trace } from '../audit/trace.ts';
import { openTree, type Tree } from '../audit/tree.ts';
import { readContract } from '../contract/index.ts';
import { checksIn, installWithoutLockfile } from './checks.ts';
import { contractText, type Found } from './template.ts';

/** `notes` say what a person should know or still has to do. */
export type Draft = { path: string; text: string; contract: Contract; notes: string[] };

const CI_FOLDER = /^\.(github|circleci|buildkite|gitlab|forgejo|gitea|woodpecker|husky|githooks)(?=\/)/;
const CI_FILE = /^(\.gitlab-ci|\.travis|\.drone|azure-pipelines|bitbucket-pipelines)\.yml$|^Jenkinsfile$/;
const RUBRIC = /^\.codex\/(agents\/)?(verifier|critic)\.toml$|^(verifier|critic)\.toml$/;

const OPEN_TESTS =
  'The maker may add tests, and so edit them too, which the proof lists and `audit` warns of. To forbid both, uncomment them in forbiddenPaths.';

const ciPathsIn = ({ paths }: Tree): string[] =>
  paths.flatMap((path) =>
    CI_FILE.test(path)
      ? [path]
      : (CI_FOLDER.exec(path)
          ?.map((folder) => `${folder}/**`)
          .slice(0, 1) ?? []),
  );

async function installedAgents(env: NodeJS.ProcessEnv): Promise<AgentName[]> {
  const names = ['claude', 'codex'] as const;
  const found = await Promise.all(names.map((name) => findProgram(name, env)));
  return names.filter((_, index) => found[index]);
}

export async function draftContract(job: { cwd: string; env: NodeJS.ProcessEnv; goal?: string }): Promise<Draft> {
  const { git, tree } = await openTree(job.cwd, job.env);
  const [maker = null, judge] = await installedAgents(job.env);
  const install = (await proposeInstall(git)) ?? installWithoutLockfile(tree);
  const traced = checksIn(tree).map((check) => ({
    check,
    step: trace(tree, check.argv, { file: CONTRACT_FILE, line: 1 }),
  }));
  const sound = traced.filter(({ step }) => !excuseOfStep(step));
  const rubrics = new Map(
    tree.paths
      .filter((path) => RUBRIC.test(path) && tree.read(path)?.includes('developer_instructions'))
      .map((path) => [basename(path, '.toml'), path]),
  );
  const gateFiles = sound.flatMap(({ step }) => filesOfGate(step));
  const tests = tree.paths.filter((path) => isTest(path) && !gateFiles.includes(path));
  const found: Found = {
    goal: job.goal?.trim() || null,
    maker,
    setup: install ? [install] : [],
    checks: sound.map(({ check }) => check),
    reviews: judge ? [...rubrics].map(([name, rubricFile]) => ({ name, agent: judge, rubricFile })) : [],
    guarded: [...new Set([...ciPathsIn(tree), ...gateFiles])],
    tests: globsOfTests(tests).slice(0, GOVERN_LIMITS.forbiddenPaths / 2),
  };

  const text = contractText(found);
  const file = readContract(CONTRACT_FILE, Buffer.from(text));
  const notes = [
    ...traced.flatMap(({ check, step }) => {
      const excuse = excuseOfStep(step);
      return excuse ? [`\`${check.argv.join(' ')}\` is left out, because it cannot fail: ${excuse.why}.`] : [];
    }),
    ...faultsOf(tree, file).map(({ rule, message, fix }) =>
      rule === 'editable-tests' ? OPEN_TESTS : `${message} ${fix}`,
    ),
    ...(maker ? [] : ['Neither claude nor codex is on the PATH, so no maker is named.']),
    ...(judge ? [] : [...rubrics.values()].map((path) => `${path} is not used: a judge needs a second agent CLI.`)),
  ];
  return { path: join(git.folder, CONTRACT_FILE), text, contract: file.value, notes };
}

export function writeDraft({ path, text }: Draft, { replace }: { replace: boolean }): void {
  const existing = lstatSync(path, { throwIfNoEntry: false });
  if (existing?.isDirectory()) throw new RunnerProblem(`${path} is a folder. Move it away first.`);
  if (existing && !replace)
    throw new RunnerProblem(`${path} is there already. See a new one with --print, or replace it with --force.`);
  replaceFile(path, text, 0o644);
}
