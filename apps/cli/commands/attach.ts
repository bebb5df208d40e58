import { spawnSync } from 'node:child_process';
import { stewardHome } from '../home.ts';
import { type Format, print } from '../output.ts';
import { Problem } from '../problem.ts';

export async function attach(taskId: string, format: Format): Promise<void> {
  const { attachArgv } = await import('@steward/runner');
  const argv = await attachArgv(stewardHome(), taskId, process.env);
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
  const { TMUX: _outer, ...env } = process.env;
  const { status, error } = spawnSync(program, args, { stdio: 'inherit', env });
  if (error) throw new Problem(`Cannot run ${program} (${error.message}). Check that tmux is on the PATH.`);
  process.exitCode = status ?? 1;
}
