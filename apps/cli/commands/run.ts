import { setTimeout as sleep } from 'node:timers/promises';
import { ORPCError } from '@orpc/client';
import { HALT_WORDS, type Halt, LIMITS, seconds } from '@steward/core';
import { line } from '@steward/protocol';
import { type Command, InvalidArgumentError } from 'commander';
import { api } from '../api.ts';
import { stewardHome } from '../home.ts';
import { runJob } from '../job/job.ts';
import { type Format, oneLine, remark, toJson } from '../output.ts';
import { Problem } from '../problem.ts';
import { define } from './define.ts';

const ANSWER_MS = seconds(5);
/** sysexits' "try again later". */
const HALTED_STATUS = 75;

const WAYS_ON: Record<Halt, string> = {
  paused: 'Resume it with `steward resume`',
  budget_spent: 'See `steward spend`, then raise it with `steward project set` or wait for the day to turn',
  ceiling_spent: 'The owner can raise it with `steward spend ceiling`, or wait for the day to turn',
};

type Options = Format & { project?: string; kind: string };

function parseKind(text: string): string {
  const { error } = line(LIMITS.nameChars).safeParse(text);
  if (error) throw new InvalidArgumentError(`It ${error.issues[0]?.message}.`);
  return text.trim();
}

/** Null while Steward does not answer, which must not hold the job up. */
async function projectNamed(project: string): Promise<{ id: string } | null> {
  try {
    const found = await Promise.race([api.projects.get({ project }), sleep(ANSWER_MS, null, { ref: false })]);
    return found && { id: found.id };
  } catch (error) {
    if (error instanceof ORPCError && error.status < 500) throw error;
    return null;
  }
}

async function run(argv: string[], { project, kind, json }: Options): Promise<void> {
  if (argv[0] === '') throw new Problem('The command is empty. Put it after `--`.');
  const { RunReporter } = await import('@steward/runner');
  const folder = process.cwd();
  const reporter = await RunReporter.open({
    home: stewardHome(),
    kind,
    argv,
    env: process.env,
    findProject: async () => (project === undefined ? { folder } : projectNamed(project)),
    warn: (warning) => remark(`steward: ${oneLine(warning)}`),
  });
  const { halt } = reporter;
  if (halt) {
    process.exitCode = HALTED_STATUS;
    return remark(
      json ? toJson({ halt }) : `steward: The job was not started, because ${HALT_WORDS[halt]}. ${WAYS_ON[halt]}.`,
    );
  }
  const { status, ...ending } = await runJob(argv, reporter);
  process.exitCode = status;
  const { id } = await reporter.end(ending);
  if (json) remark(toJson({ id, ...ending }));
}

export function addRunCommand(program: Command): void {
  define(
    program,
    'run <command...>',
    'Watch a headless job for API errors, quota, silence and death. Its input, output and exit code pass through',
    'steward run --kind planner -- claude -p "Plan the next release"',
  )
    .requiredOption('--kind <label>', 'any short label, such as planner', parseKind)
    .option('--project <name>', 'the project (default: the one whose repository holds this folder)')
    .passThroughOptions()
    .action(run);
}
