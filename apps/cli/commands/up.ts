import type { Command } from 'commander';
import { keepOption } from '../host/commands.ts';
import { Problem } from '../problem.ts';
import { installUp } from '../service/up.ts';
import type { UpOptions } from '../up/up.ts';
import { define, wholeNumberFrom } from './define.ts';

export const DEFAULT_PORT = 7839;

export function addUpCommand(program: Command): void {
  define(program, 'up', 'Run the web app, the worker and a runner on this machine', 'steward up --port 8080 --no-open')
    .option(
      '--port <number>',
      'the port to listen on; 0 picks a free one',
      wholeNumberFrom({ min: 0, max: 65535 }),
      DEFAULT_PORT,
    )
    .option('--host <address>', 'the address to listen on', '127.0.0.1')
    .option('--no-open', 'do not open the sign-in link in a browser')
    .option('--install', 'run it as a service, which outlasts this terminal and starts again by itself')
    .addOption(keepOption())
    .action(async (options: UpOptions & { install?: boolean; keep?: string[] }, command: Command) => {
      const typed = (['host', 'port'] as const).filter((flag) => command.getOptionValueSource(flag) === 'cli');
      if (options.install) return installUp(options, Object.fromEntries(typed.map((flag) => [flag, options[flag]])));
      if (options.keep) throw new Problem('--keep is for a service. Add --install, or leave it out.');
      const { up } = await import('../up/up.ts');
      await up(options);
    });
}
