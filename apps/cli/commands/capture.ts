import { AGENT_NAMES, type AgentName } from '@steward/core';
import { type Command, Option } from 'commander';
import { api } from '../api.ts';
import { absolutePath, readAccess, stewardHome } from '../home.ts';
import { toJson } from '../output.ts';
import { Problem } from '../problem.ts';
import { define } from './define.ts';

type Options = { socket?: string; agent?: AgentName };

/** An adopted round stays in the person's own tmux server, and only a running Steward can say where. */
async function adoptedPane(taskId: string): Promise<{ target: string; socket: string } | undefined> {
  if (!readAccess(stewardHome())) return undefined;
  const sessions = await api.sessions.list({}).catch(() => []);
  const pane = sessions.find(({ id, endedAt }) => id === taskId && !endedAt)?.pane;
  return pane ? { target: pane.id, socket: pane.socket } : undefined;
}

async function capture(target: string, { socket, agent }: Options): Promise<void> {
  const { capturePane } = await import('@steward/runner');
  const here = { home: stewardHome(), env: process.env, agent };
  let taken = await capturePane({ ...here, target, socket: socket?.includes('/') ? absolutePath(socket) : socket });
  const adopted = !taken && !socket && (await adoptedPane(target));
  if (adopted) taken = await capturePane({ ...here, ...adopted });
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
