import { CommanderError } from 'commander';
import { CHECK_COMMITS } from './commands/check-commits.ts';
import { explain } from './explain.ts';
import { oneLine, remark } from './output.ts';
import { makeProgram } from './program.ts';

const program = makeProgram();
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
