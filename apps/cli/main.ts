import { Command, CommanderError } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { addAccessCommands } from './commands/access.ts';
import { addAdoptCommand } from './commands/adopt.ts';
import { addApartCommands } from './commands/apart.ts';
import { addAwayCommand } from './commands/away.ts';
import { addBackupCommands } from './commands/backup.ts';
import { addCaptureCommand } from './commands/capture.ts';
import { addCheckCommitsCommand, CHECK_COMMITS } from './commands/check-commits.ts';
import { withExample } from './commands/define.ts';
import { addDemoCommand } from './commands/demo.ts';
import { addDigestCommand } from './commands/digest.ts';
import { addDoctorCommand } from './commands/doctor.ts';
import { addExplainCommand } from './commands/explain.ts';
import { addHeartbeatCommand } from './commands/heartbeat.ts';
import { addPauseCommands } from './commands/pause.ts';
import { addProjectCommands } from './commands/project.ts';
import { addReportCommands } from './commands/reports.ts';
import { addRunCommand } from './commands/run.ts';
import { addRunnerCommands } from './commands/runners.ts';
import { addSessionsCommand } from './commands/sessions.ts';
import { addSpendCommands } from './commands/spend.ts';
import { addTaskCommands } from './commands/task.ts';
import { addUpCommand } from './commands/up.ts';
import { explain } from './explain.ts';
import { addGovernCommands } from './govern/index.ts';
import { addHostCommands } from './host/commands.ts';
import { refuseWhatTheArchiveLacks } from './host/edition.ts';
import { oneLine, remark } from './output.ts';

const program = new Command('steward')
  .description(manifest.description)
  .version(manifest.version)
  .option('--json', 'print JSON')
  .enablePositionalOptions()
  .exitOverride()
  .configureOutput({ outputError: () => {} });

withExample(program, 'steward up');
addUpCommand(program);
addDemoCommand(program);
addApartCommands(program);
addRunnerCommands(addHostCommands(program));
addProjectCommands(program);
addTaskCommands(program);
addPauseCommands(program);
addSessionsCommand(program);
addAdoptCommand(program);
addRunCommand(program);
addGovernCommands(program);
addReportCommands(program);
addDigestCommand(program);
addAwayCommand(program);
addHeartbeatCommand(program);
addDoctorCommand(program);
addBackupCommands(program);
addSpendCommands(program);
addAccessCommands(program);
addCaptureCommand(program);
addExplainCommand(program);
addCheckCommitsCommand(program);
refuseWhatTheArchiveLacks(program);

let chosen = 'steward';
for (const command of [program, ...program.commands]) {
  command.hook('preSubcommand', (_parent, subcommand) => {
    chosen += ` ${subcommand.name()}`;
  });
}

// A reader such as `head` may leave early, and a terminal may close while Steward is stopping.
for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE' && error.code !== 'EIO') throw error;
  });
}

try {
  await program.parseAsync();
} catch (error) {
  const showedHelp = error instanceof CommanderError && /^commander\.(help|version)/.test(error.code);
  if (!showedHelp) remark(`steward: ${oneLine(explain(error, chosen))}`);
  const failure = chosen.endsWith(CHECK_COMMITS) ? 2 : 1;
  process.exitCode = showedHelp ? error.exitCode : failure;
}

// `up` can leave timers and sockets behind, so the process ends as soon as its output has gone.
await Promise.all(
  [process.stdout, process.stderr].map((stream) => new Promise((flushed) => stream.write('', flushed))),
);
process.exit();
