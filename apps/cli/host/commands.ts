/** The commands about the runner on this host. None needs a person's token. */
import { type Command, Option } from 'commander';
import { define, defineGroup } from '../commands/define.ts';
import { describeChecks } from '../commands/doctor.ts';
import { stewardHome } from '../home.ts';
import { type Format, print, remark } from '../output.ts';
import { installService, mustFindSupervisor, restartService } from '../service/install.ts';
import { readService } from '../service/record.ts';
import { uninstall } from '../service/uninstall.ts';
import { checkRunner } from './check.ts';
import { describeOutcome, join } from './join.ts';
import { describePairing, type PairOptions, pair } from './pair.ts';
import { mustBePaired } from './pairing.ts';
import { runRunner } from './run.ts';

export const keepOption = (): Option =>
  new Option(
    '--keep <variable>',
    'store a variable of this shell, such as an API key, for the service; may be repeated',
  ).argParser((name: string, earlier: string[] = []) => [...earlier, name]);

const withPairOptions = (command: Command): Command =>
  command
    .option('--name <name>', 'what to call it (default: the host’s name)')
    .option('--laptop', 'it may sleep without anybody being told')
    .option('--replace', 'pair a home that has belonged to another Steward, or to `steward up`');

async function pairHere(address: string, code: string, options: Format & PairOptions): Promise<void> {
  const home = stewardHome();
  const { pairing, isNew } = await pair(home, address, code, options);
  const { url, runnerId, name } = pairing;
  print(options, { url, runnerId, name, isNew }, () => describePairing(pairing, isNew));
  const service = readService(home);
  if (service && isNew) await restartService(home, service);
  if (!service && isNew)
    remark('Start it with `steward runner install`, or in this terminal with `steward runner run`.');
}

async function install({ keep, ...format }: Format & { keep?: string[] }): Promise<void> {
  const home = stewardHome();
  mustBePaired(home);
  const supervisor = await mustFindSupervisor('steward runner run');
  const { kind, file } = await installService(home, supervisor, { role: 'runner', args: ['runner', 'run'], keep });
  print(format, { service: kind, file, checks: await checkRunner(home) }, ({ checks }) => describeOutcome(checks));
}

async function check(format: Format): Promise<void> {
  const checks = await checkRunner(stewardHome());
  print(format, checks, describeChecks);
  if (checks.some(({ ok }) => !ok)) process.exitCode = 1;
}

/** Returns the group `runner`. */
export function addHostCommands(program: Command): Command {
  const runner = defineGroup(program, 'runner', 'Set up and manage work hosts', 'steward runner check');
  const on = (usage: string, summary: string, example: string): Command =>
    define(runner, usage, summary, `steward runner ${example}`);

  withPairOptions(
    on('pair <url> <code>', 'Pair this host with a control plane', 'pair https://steward.example.com CODE'),
  ).action(pairHere);
  on('run', 'Run this host’s runner in the terminal', 'run').action(runRunner);
  on('install', 'Run this host’s runner as a service, with this shell’s PATH', 'install --keep ANTHROPIC_API_KEY')
    .addOption(keepOption())
    .action(install);
  on('uninstall', 'Remove that service, and list the work that remains', 'uninstall').action((format: Format) =>
    uninstall(format, { everything: false }),
  );
  on('check', 'Check logins and git push from inside this host’s runner. Exits 1 if a check fails', 'check').action(
    check,
  );

  withPairOptions(
    runner.command('join <url> <code>', { hidden: true }).description('What the line from Runners › Add runs'),
  )
    .addOption(keepOption())
    .option('--foreground', 'run in this terminal, and install no service')
    .addOption(new Option('--archive <file>').makeOptionMandatory().hideHelp())
    .addOption(new Option('--handover <file>').makeOptionMandatory().hideHelp())
    .action(join);

  const summary = 'Remove the service and, on a work host, the runner. Deletes no work, and lists what remains';
  define(program, 'uninstall', summary, 'steward uninstall').action((format: Format) =>
    uninstall(format, { everything: true }),
  );
  return runner;
}
