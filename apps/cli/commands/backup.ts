import type { Command } from 'commander';
import type { BackupOptions } from '../up/backup.ts';
import type { RestoreOptions } from '../up/restore.ts';
import { define } from './define.ts';

const WHICH_DATABASE = '\nThe database is DATABASE_URL, or else the embedded one in STEWARD_HOME.';

export function addBackupCommands(program: Command): void {
  define(
    program,
    'backup <file>',
    'Write the whole database to a file. Steward may be running',
    'steward backup monday.backup',
  )
    .option('--no-secret', 'leave out the secret that seals stored tokens')
    .addHelpText('after', `${WHICH_DATABASE} A file of - is stdout.`)
    .action(async (file: string, options: BackupOptions) => (await import('../up/up.ts')).backUpTo(file, options));

  define(
    program,
    'restore <file>',
    'Put a backup into the database. Steward must be stopped',
    'steward restore monday.backup',
  )
    .option('--replace', 'replace the data that is there, after backing it up')
    .option('--no-secret', 'go on without the backup’s secret, and so without its stored tokens')
    .addHelpText('after', `${WHICH_DATABASE} A file of - is stdin.`)
    .action(async (file: string, options: RestoreOptions) => (await import('../up/up.ts')).restoreFrom(file, options));
}
