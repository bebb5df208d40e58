import { AGENT_NAMES, type AgentName } from '@steward/core';
import { type Command, Option } from 'commander';
import { api } from '../api.ts';
import { absolutePath, readAccess, stewardHome } from '../home.ts';
import { toJson } from '../output.ts';
import { Problem } from '../problem.ts';
import { define } from './define.ts';
import { findTaskId } from './find-task.ts';

type Options = { socket?: string; agent?: AgentName };

/** Only a running Steward can say which task a number stands for, and where in tmux an adopted round is. */
async function sessionOfCard(reference: string): Promise<{ target: string; socket?: string } | undefined> {
  if (!readAccess(stewardHome())) return undefined;
  const sessions = await api.sessions.list({}).catch(() => []);
  const taskId = sessions.length > 0 ? await findTaskId(reference, undefined) : undefined;
  const session = sessions.find(({ id, endedAt }) => id === taskId && !endedAt);
  return session && (session.pane ? { target: session.pane.id, socket: session.pane.socket } : { target: session.id });
}

async function capture(target: string, { socket, agent }: Options): Promise<void> {
  const { capturePane } = await import('@steward/runner');
  const here = { home: stewardHome(), env: process.env, agent };
  let taken = await capturePane({ ...here, target, socket: socket?.includes('/') ? absolutePath(socket) : socket });
  const session = !taken && !socket && (await sessionOfCard(target));
  if (session) taken = await capturePane({ ...here, ...session });
  if (!taken) {
    throw new Problem(
      `“${target}” is neither a tmux pane nor a task with a session on this host. See \`tmux list-panes -a\`, or name another server with --socket.`,
    );
  }
  process.stdout.write(`${toJson(taken)}\n`);
}

export function addCaptureCommand(program: Command): void {
  define(
    program,
    'capture <pane>',
    'Print what a tmux pane or a task’s session shows, as one line of JSON with secrets redacted',
    'steward capture work:1.0 | steward explain -',
  )
    .option('--socket <socket>', 'the tmux server, by its socket’s path or name')
    .addOption(new Option('--agent <agent>', 'whose screen it is, if no agent is running').choices(AGENT_NAMES))
    .action(capture);
}
