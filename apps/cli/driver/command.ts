import { isAbsolute } from 'node:path';
import { text } from 'node:stream/consumers';
import { type DriverRequest, decodeJson, driverRequest } from '@steward/protocol';
import { Argument, type Command } from 'commander';
import { define, defineGroup, wholeNumberFrom } from '../commands/define.ts';
import { print } from '../output.ts';
import { Problem } from '../problem.ts';
import type { Unit } from './systemd.ts';

const EXAMPLE = 'steward driver systemd --unit shop --root /srv/shop --health http://127.0.0.1:8080/healthz observe';

async function readRequest(): Promise<DriverRequest> {
  try {
    return decodeJson(driverRequest, process.stdin.isTTY ? '' : await text(process.stdin));
  } catch {
    throw new Problem('`apply` reads a target’s request, as JSON, on its standard input. See docs/targets.md.');
  }
}

async function drive(verb: 'observe' | 'apply', unit: Unit): Promise<void> {
  if (!isAbsolute(unit.root)) throw new Problem('--root must be an absolute path.');
  if (!/^https?:\/\//.test(unit.health) || !URL.canParse(unit.health))
    throw new Problem('--health must be an http or https address.');
  const { applyToUnit, observeUnit } = await import('./systemd.ts');
  if (verb === 'apply') await applyToUnit(unit, await readRequest());
  print({ json: true }, await observeUnit(unit), String);
}

export function addDriverCommands(program: Command): void {
  const group = defineGroup(program, 'driver', 'Drivers for a target in runner.yaml', EXAMPLE);
  define(group, 'systemd', 'Deploy to a systemd unit, with immutable releases and rollback', EXAMPLE)
    .addArgument(new Argument('<verb>', 'the runner adds it').choices(['observe', 'apply']))
    .requiredOption('--unit <name>', 'the unit, which must run ROOT/current')
    .requiredOption('--root <folder>', 'where the releases are kept')
    .requiredOption('--health <url>', 'answers 200 with the revision that is running')
    .option('--user', 'it is a user unit')
    .option('--build <command>', 'a line of shell to run in each new release')
    .option('--build-user <name>', 'build as this Unix user')
    .option('--wait <seconds>', 'how long a release has to come up', wholeNumberFrom({ min: 1, max: 3600 }), 60)
    .option('--keep <count>', 'how many releases to keep', wholeNumberFrom({ min: 1, max: 1000 }), 5)
    .action(drive);
}
