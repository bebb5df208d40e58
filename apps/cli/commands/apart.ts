import type { Command } from 'commander';
import type { WorkerOptions } from '../up/apart.ts';
import type { Address } from '../up/plane.ts';
import { define, wholeNumberFrom } from './define.ts';
import { DEFAULT_PORT } from './up.ts';

const port = wholeNumberFrom({ min: 0, max: 65535 });

const ENVIRONMENT = `
Environment, the same for every server and worker:
  DATABASE_URL        PostgreSQL (required)
  REDIS_URL           Redis (required)
  STEWARD_SECRET      at least 32 random characters (required)
  STEWARD_PUBLIC_URL  the address at which people and runners reach Steward`;

export function addApartCommands(program: Command): void {
  define(program, 'server', 'Run the web app and the API, on PostgreSQL and Redis', 'steward server --host 0.0.0.0')
    .option('--port <number>', 'the port to listen on; 0 picks a free one', port, DEFAULT_PORT)
    .option('--host <address>', 'the address to listen on', '127.0.0.1')
    .addHelpText('after', ENVIRONMENT)
    .action(async (options: Address) => (await import('../up/up.ts')).server(options));

  define(program, 'worker', 'Send notifications and digests, on PostgreSQL and Redis', 'steward worker --port 7838')
    .option('--port <number>', 'a port for health checks (default: none)', port)
    .option('--host <address>', 'the address of that port', '127.0.0.1')
    .addHelpText('after', ENVIRONMENT)
    .action(async (options: WorkerOptions) => (await import('../up/up.ts')).worker(options));
}
