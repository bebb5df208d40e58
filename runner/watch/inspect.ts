/** What `steward capture` and `steward explain` need of the runner. It works with no runner running, and only reads. */
import { join } from 'node:path';
import { AGENTS, type Environment, type Explained, readCapture } from '@steward/agents';
import type { AgentName, Capture } from '@steward/core';
import { parseConfig } from '../checkouts/config.ts';
import { besideRunner } from '../execution/user.ts';
import { buildEnvironment } from '../host/environment.ts';
import { readIfPresent } from '../host/files.ts';
import { Home } from '../host/home.ts';
import { FORMAT, type Pane, parsePane } from '../host/pane.ts';
import { RunnerProblem } from '../host/problem.ts';
import { agentFoldersOf } from '../host/processes.ts';
import { Tmux } from '../host/tmux.ts';
import { taskIdOf } from '../rounds/session.ts';
import { findAgents } from '../slots/discovery.ts';
import { redactCapture } from './redact-capture.ts';

type Wanted = {
  home: string;
  env: NodeJS.ProcessEnv;
  /** A tmux target, or a task's id. */
  target: string;
  /** A socket's path, or its name as `tmux -L` takes it. */
  socket?: string | undefined;
  agent?: AgentName | undefined;
};
type Place = { tmux: Tmux; pane: Pane; folder: string | null };

/** Reads captures as the runner in this STEWARD_HOME would. */
export function captureReader(home: string): (capture: Capture) => Explained & { endsWithQuestion: boolean } {
  const path = new Home(home).config;
  const bytes = readIfPresent(path);
  const rules = bytes ? parseConfig(path, bytes).config.screenRules : [];
  return (capture) => ({
    ...readCapture(capture, rules),
    endsWithQuestion: AGENTS[capture.agent].progress(capture).endsWithQuestion,
  });
}

async function roundsPane({ home: root, target }: Wanted, env: Environment): Promise<Place | null> {
  const beside = besideRunner(root, env);
  if (!beside) return null;
  const { home, identity } = beside;
  const tmux = new Tmux(identity.tmuxSocket, env);
  const pane = (await tmux.survey())?.findLast((one) => taskIdOf(one) === target);
  return pane ? { tmux, pane, folder: home.round(target, Number(pane.tag.split('-').at(-1))) } : null;
}

async function usersPane({ target, socket, env: { TMUX } }: Wanted, env: Environment): Promise<Place | null> {
  const name = socket || TMUX?.replace(/,\d+,\d+$/, '') || 'default';
  const tmux = new Tmux(
    name.includes('/') ? name : join(env.TMUX_TMPDIR || '/tmp', `tmux-${process.getuid?.()}`, name),
    env,
  );
  // By itself, display-message would fall back on another pane.
  const mustExist = ['capture-pane', '-p', '-E', '0', '-t', target];
  const outcome = await tmux.run([...mustExist, ';', 'display-message', '-p', '-t', target, FORMAT]);
  if (outcome.startError) throw new RunnerProblem('Cannot run tmux. Check that it is on the PATH.');
  if (outcome.timedOut) throw new RunnerProblem(`The tmux server at ${tmux.socket} is not answering. Try again.`);
  if (outcome.exitCode !== 0) return null;
  return { tmux, pane: parsePane(outcome.stdout.split('\n').at(-2) ?? ''), folder: null };
}

/** A pane's capture with its secrets redacted, or null if there is no such pane. */
export async function capturePane(wanted: Wanted): Promise<Capture | null> {
  // To tmux, an empty target is the current pane and a closing semicolon ends the command.
  if (/^$|;$/.test(wanted.target)) return null;
  const env = buildEnvironment(wanted.env);
  const place = (wanted.socket ? null : await roundsPane(wanted, env)) ?? (await usersPane(wanted, env));
  const [found] = place ? await findAgents([place.pane], env) : [];
  const shown = await place?.tmux.capture(place.pane);
  if (!place || !shown) return null;
  const agent = wanted.agent ?? found?.agent;
  if (!agent) {
    throw new RunnerProblem(
      `No agent is running in ${wanted.target}. To capture it anyway, add --agent claude or --agent codex.`,
    );
  }
  const since = Date.now();
  const agentEnv = (found && agentFoldersOf(found.process)) ?? env;
  const follower = AGENTS[agent].follow({
    folder: place.folder,
    sessionId: null,
    env: agentEnv,
    since,
    onlyReads: true,
  });
  const { title, command, dead, inMode, width, height, cursorX, cursorY } = shown.pane;
  const evidence = await follower.evidence(dead ? null : (found?.process.pid ?? shown.pane.pid));
  return redactCapture({
    agent,
    now: new Date().toISOString(),
    timeZone: Intl.DateTimeFormat().resolvedOptions().timeZone,
    screen: shown.screen,
    pane: { title, command, dead, inMode, width, height, cursorX, cursorY },
    ...evidence,
  });
}
