import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { api } from '../api.ts';
import { readAccess, stewardHome } from '../home.ts';
import { type Format, print } from '../output.ts';
import { Problem } from '../problem.ts';

/** An adopted round stays in the person's own tmux server. Another host may have a socket of the same name. */
async function ownPaneArgv(taskId: string): Promise<string[] | null> {
  if (!readAccess(stewardHome())) return null;
  const pane = (await api.sessions.list({})).find(({ id, endedAt }) => id === taskId && !endedAt)?.pane;
  if (!pane || !existsSync(pane.socket)) return null;
  const isInside = process.env.TMUX?.startsWith(`${pane.socket},`);
  return ['tmux', '-S', pane.socket, isInside ? 'switch-client' : 'attach-session', '-t', pane.id];
}

export async function attach(taskId: string, format: Format): Promise<void> {
  const { attachArgv } = await import('@steward/runner');
  const argv = (await attachArgv(stewardHome(), taskId, process.env)) ?? (await ownPaneArgv(taskId));
  const [program, ...args] = argv ?? [];
  if (!program) {
    throw new Problem(
      `Task ${taskId} has no session on this host: its round is over, has not begun, or runs elsewhere. See \`steward task show\`.`,
    );
  }
  if (format.json) return print(format, argv, String);
  if (!process.stdin.isTTY)
    throw new Problem('Attaching needs a terminal. Add --json to see the tmux command instead.');
  // With TMUX set, tmux refuses to attach from inside the user's own session.
  const { TMUX: _outer, ...outside } = process.env;
  const env = args.includes('switch-client') ? process.env : outside;
  const { status, error } = spawnSync(program, args, { stdio: 'inherit', env });
  if (error) throw new Problem(`Cannot run ${program} (${error.message}). Check that tmux is on the PATH.`);
  process.exitCode = status ?? 1;
}
