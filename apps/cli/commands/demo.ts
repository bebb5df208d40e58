import type { Command } from 'commander';
import { type DemoOptions, demo } from '../demo/demo.ts';
import { define, wholeNumberFrom } from './define.ts';

export function addDemoCommand(program: Command): void {
  define(program, 'demo', 'Show Steward at work on scripted agents, with no account or key', 'steward demo --no-open')
    .option('--port <number>', 'the port to listen on; a free one by default', wholeNumberFrom({ min: 0, max: 65535 }))
    .option('--no-open', 'do not open the sign-in link in a browser')
    .action((options: DemoOptions) => demo(options));
}
