/** The maker's side of an iteration: its worktree's set-up, and one turn. */
import { join } from 'node:path';
import { AGENTS } from '@steward/agents';
import { CONTRACT_FILE, commandLine, hours, judgesIn, type LoopState, type StopProof, seconds } from '@steward/core';
import { replaceFile } from '../../host/files.ts';
import { RunnerProblem } from '../../host/problem.ts';
import { grantTrust } from '../../providers/homes.ts';
import { runSetup } from '../../rounds/setup.ts';
import { copyIgnoredFiles } from '../../rounds/worktree.ts';
import { callAgent, runTethered } from '../headless/index.ts';
import { treeOf } from '../verify/changes.ts';
import { noteBaseline } from '../verify/index.ts';
import { meter, mustInterrupt } from './meter.ts';
import { preparationOf } from './place.ts';
import type { Run } from './run.ts';
import { endStrays } from './strays.ts';
import { makeWorktree, presentTree } from './worktree.ts';

const TURN_MS = hours(2);
const GUARD_MS = 200;
/** A kill can lose this much of the time that was worked. */
const HEARTBEAT_MS = seconds(5);
const CUT_SHORT = 'Your last turn was cut short. Carry on from the files as they are.';

export async function setUp(run: Run): Promise<void> {
  const { place, pinned, state, git, folder, signal } = run;
  const { setup, copy } = await preparationOf(place);
  const steps = pinned.contract.setup ?? setup;
  await makeWorktree(place, state);
  await copyIgnoredFiles({ path: place.git.folder, copy }, git);
  if (steps.length > 0)
    run.tell({ kind: 'step', line: `Setting up: ${steps.map(({ argv }) => commandLine(argv)).join(', ')}` });
  const where = { cwd: state.worktree, env: run.environmentOf(null), logFile: join(folder, 'setup.log'), signal };
  const failure = await runSetup(steps, where);
  if (failure)
    throw new RunnerProblem(
      `The set-up failed: ${failure.detail?.replace('runner.yaml', `\`setup\` in ${CONTRACT_FILE}`)}`,
    );
  await noteBaseline({ git, worktree: state.worktree, folder });
}

function briefOf({ state, pinned: { contract } }: Run): string {
  const gates = contract.gates.map(({ name, argv }) => `- ${name}: ${commandLine(argv)}`);
  const forbidden = [
    CONTRACT_FILE,
    ...judgesIn(contract).flatMap(({ rubricFile }) => rubricFile ?? []),
    ...contract.forbiddenPaths,
  ];
  return [
    state.goal,
    'Work in the current folder. Nobody can answer a question, so decide for yourself, and end your turn when you are done. Your changes are committed for you. Do not push.',
    ...(gates.length > 0 ? [`It is done only when these pass on a clean checkout:\n${gates.join('\n')}`] : []),
    `Changing any of these ends the run: ${forbidden.join(', ')}, and installed files under node_modules.`,
  ].join('\n\n');
}

/** Answers how the maker failed, or null. */
async function takeTurn(run: Run, signal: AbortSignal): Promise<string | null> {
  const { maker, worktree: cwd, attempts, owed, sessionId } = run.state;
  const turn = { cwd, signal, timeoutMs: TURN_MS, logFile: join(run.folder, `turn-${attempts}.log`) };
  const whole = owed ? `${briefOf(run)}\n\n${owed}` : briefOf(run);
  if (typeof maker !== 'string') {
    const promptFile = join(run.folder, 'prompt.md');
    replaceFile(promptFile, whole);
    return runTethered({
      ...turn,
      argv: maker.argv,
      env: { ...run.environmentOf(null), STEWARD_ITERATION: String(attempts), STEWARD_PROMPT_FILE: promptFile },
      input: whole,
      onLine: (text) => run.tell({ kind: 'deed', deed: { kind: 'says', text } }),
    });
  }
  const env = run.environmentOf(maker);
  if (maker === 'glm') grantTrust(maker, run.place.git.folder, env);
  const resume = sessionId && (await AGENTS[maker].canResume(sessionId, env)) ? sessionId : null;
  const { failure } = await callAgent({
    ...{ ...turn, agent: maker, role: 'maker', env, resume, model: null },
    prompt: resume ? (owed ?? CUT_SHORT) : whole,
    listener: meter(run, maker, 'maker'),
  });
  return failure;
}

async function changedAnything({ place, state, last }: Run): Promise<boolean> {
  return (await presentTree(place, state)) !== (last?.tree ?? (await treeOf(place.git, state.base)));
}

/** A turn that was cut short has used up its attempt. Whatever it changed is verified like any other turn's work. */
export const afterCutShort = async (run: Run): Promise<Partial<LoopState>> => ({
  status: (await changedAnything(run)) ? 'verifying' : 'ready',
});

export async function make(run: Run): Promise<StopProof | undefined> {
  run.save({ status: 'making', attempts: run.state.attempts + 1 });
  run.tell({ kind: 'iteration', state: run.state });

  const spent = new AbortController();
  const guard = setInterval(() => {
    try {
      if (mustInterrupt(run)) spent.abort();
      else if (run.unsavedMs > HEARTBEAT_MS) run.save({});
    } catch {
      // A budget that cannot be read or written is not kept. The next step meets the same fault, and reports it.
      spent.abort();
    }
  }, GUARD_MS);
  let failure: string | null;
  try {
    failure = await takeTurn(run, AbortSignal.any([run.signal, spent.signal]));
  } catch (error) {
    if (run.signal.aborted || !spent.signal.aborted) throw error;
    run.tell({ kind: 'note', line: 'A limit was reached, so the maker was stopped in mid-turn.' });
    return undefined;
  } finally {
    clearInterval(guard);
    await endStrays(run.state.id, run.place.env);
  }

  if (failure && !(await changedAnything(run))) {
    return run.stop({ outcome: 'error', reason: 'maker_failed', detail: failure });
  }
  if (failure) run.tell({ kind: 'note', line: `The maker failed, after making changes. ${failure}` });
  run.save({ status: 'verifying' });
  return undefined;
}
