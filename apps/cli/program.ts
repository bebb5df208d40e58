import { Command } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { addAccessCommands } from './commands/access.ts';
import { addAdoptCommand } from './commands/adopt.ts';
import { addApartCommands } from './commands/apart.ts';
import { addAwayCommand } from './commands/away.ts';
import { addBackupCommands } from './commands/backup.ts';
import { addCaptureCommand } from './commands/capture.ts';
import { addCheckCommitsCommand } from './commands/check-commits.ts';
import { addConversationCommands } from './commands/conversations.ts';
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
import { addStandingCommands } from './commands/standing.ts';
import { addTaskCommands } from './commands/task.ts';
import { addUpCommand } from './commands/up.ts';
import { addDriverCommands } from './driver/command.ts';
import { addGovernCommands } from './govern/index.ts';
import { addHostCommands } from './host/commands.ts';
import { ownVersion, refuseWhatTheArchiveLacks } from './host/edition.ts';

/** Every command, in the order of the help. */
export function makeProgram(): Command {
  const program = new Command('steward')
    .description(manifest.description)
    .version(manifest.version)
    .option('--json', 'print JSON')
    .enablePositionalOptions()
    .exitOverride()
    .configureOutput({ outputError: () => {} });

  withExample(program, ownVersion() ? 'steward runner check' : 'steward up');
  addUpCommand(program);
  addDemoCommand(program);
  addApartCommands(program);
  addRunnerCommands(addHostCommands(program));
  addProjectCommands(program);
  addTaskCommands(program);
  addStandingCommands(program);
  addConversationCommands(program);
  addDriverCommands(program);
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

  return program;
}
