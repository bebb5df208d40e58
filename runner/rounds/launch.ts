/** Starts a round's agent in tmux: afresh, or in the conversation that the task has had so far. */
import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { AGENTS, type Environment } from '@steward/agents';
import { changeRound, commandLine, hasGates, isReadOnly, quoteWord, type Round, type Task } from '@steward/core';
import { findProgram } from '../host/environment.ts';
import { replaceFile } from '../host/files.ts';
import { Git } from '../host/git.ts';
import type { Pane } from '../host/pane.ts';
import { RunnerProblem } from '../host/problem.ts';
import type { Parts } from '../parts.ts';
import { termsOf } from '../proving/telling.ts';
import { withPushHook } from '../publish/push-hook.ts';
import { worldToRead } from '../world/world.ts';
import { opening, RESUMED } from './lines.ts';
import { tagOf } from './session.ts';

/** `opening` starts the round's work; after a death, `continue` carries on with it and `nothing` leaves it waiting. */
export type FirstWords = 'opening' | 'continue' | 'nothing';

/**
 * The environment and the prompt travel in a private file that deletes itself, because tmux's command line is short and
 * any user can read it. Without TMUX, a `tmux` that the agent runs cannot reach Steward's server by accident.
 * Errors go to a file, because tmux can lose what a program prints just before it exits.
 */
function scriptFor(cwd: string, env: Environment, argv: string[], log: string): string {
  const exports = Object.entries(env).map(([name, value]) => `command export ${name}=${quoteWord(value)} 2>/dev/null`);
  return [
    'rm -f -- "$0"',
    'unset TMUX TMUX_PANE',
    ...exports,
    `cd ${quoteWord(cwd)} || exit 1`,
    `exec ${commandLine(argv)} 2>${quoteWord(log)}`,
    '',
  ].join('\n');
}

async function conversationToResume(env: Environment, task: Task, round: Round): Promise<string | null> {
  for (const { sessionId, agent } of task.rounds.toReversed()) {
    if (sessionId && agent === round.agent && (await AGENTS[agent].canResume(sessionId, env))) return sessionId;
  }
  return null;
}

export async function launch(
  parts: Parts,
  task: Task,
  round: Round,
  words: FirstWords,
  deadPane: Pane | null,
): Promise<void> {
  const agent = AGENTS[round.agent];
  const program = await findProgram(agent.command, parts.checkouts.agentsEnv);
  if (!program) throw new RunnerProblem(`\`${agent.command}\` is not on the runner’s PATH. Install it, then retry.`);

  const agentEnv = parts.checkouts.prepare(task.projectId, round.agent);
  const earlier = await conversationToResume(agentEnv, task, round);
  if (!earlier && task.worktree.state === 'adopted') {
    throw new RunnerProblem('Its conversation is not where the runner’s own agent keeps them. Resume it by hand.');
  }
  const sessionId = earlier ?? randomUUID();
  const stillWanted = await parts.tasks.update(task.id, (latest) =>
    changeRound(latest, round.number, 'noted', { at: Date.now(), by: null }, () => ({ sessionId })),
  );
  if (!stillWanted) return;

  const folder = parts.home.round(task.id, round.number);
  const world = await worldToRead(parts, task);
  const terms = [world.line, await termsOf(parts, stillWanted)].filter(Boolean).join('\n\n');
  const brief = opening(stillWanted, round, folder, terms);
  if (brief.file) replaceFile(brief.file.path, brief.file.content);
  const prompts = { opening: brief.line, continue: RESUMED, nothing: null };
  const { enabled, holdPushes, publish } = parts.settings.of(task.projectId);
  const guardsBase = publish === 'direct' || hasGates(stillWanted);
  const token = parts.tools.tokenFor({ taskId: task.id, round: round.number });
  const git = new Git(task.worktree.path, parts.env);
  const { argv, env, files } = agent.launch({
    folder,
    cwd: task.worktree.path,
    sessionId,
    resume: earlier !== null,
    prompt: earlier ? prompts[words] : brief.line,
    ...parts.config.tuningOf(round.agent, round.model),
    permissionMode: round.permissionMode,
    readable: world.folders,
    attributionOff: enabled && holdPushes,
    gitFolders: await git.list(['rev-parse', '--path-format=absolute', '--git-common-dir', '--git-dir']),
    tools: { url: parts.tools.url('/mcp'), token },
    env: await withPushHook(agentEnv, {
      worktree: task.worktree.path,
      folder,
      url: parts.tools.url('/pre-push'),
      token,
      readOnly: isReadOnly(task),
      guarded: (guardsBase && stillWanted.base?.branch) || null,
    }),
  });
  for (const [name, content] of Object.entries(files)) replaceFile(join(folder, name), content);

  const script = parts.home.launchScript(task.id);
  replaceFile(
    script,
    scriptFor(task.worktree.path, env, [program, ...argv.slice(1)], parts.home.agentLog(task.id, round.number)),
  );
  await parts.tmux.open(tagOf(task.id, round.number), script, deadPane);
}
