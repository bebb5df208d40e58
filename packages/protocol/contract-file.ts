/** `loop-contract.yaml`. Its descriptions are what an editor shows, from the published JSON Schema. */
import {
  ACK_MODES,
  AGENT_NAMES,
  type Argv,
  type Contract,
  DEFAULT_GATE_SECONDS,
  DEFAULT_RUN_LIMITS,
  GOVERN_LIMITS,
  LIMITS,
} from '@steward/core';
import { z } from 'zod';
import { agentName, budgetTokens, filledText, line, model, text, wholeNumber } from './fields.ts';

const A_LIST = 'must be a list, in [ ] or with a - before each item';

/** YAML reads `key:` with nothing after it as null, and a person means an empty list. */
export const listOf = <S extends z.ZodType>(item: S, most: number) =>
  z
    .array(item, A_LIST)
    .max(most, `may hold ${most} at most`)
    .nullish()
    .transform((list) => list ?? []);

const orElse = <S extends z.ZodType, const T extends z.output<S> | null>(schema: S, fallback: T, description: string) =>
  schema
    .nullish()
    .meta({ description, ...(fallback !== null && { default: fallback }) })
    .transform((value) => value ?? fallback);

const SHELL_SYNTAX = /[|&;<>$`"'*?\\()[\]{},#=\n]/;

/** What a person who wrote a command as one text should write instead. */
function asArgv(command: string): string {
  if (command.length > 100) return '[sh, -c, "…"]';
  return SHELL_SYNTAX.test(command)
    ? `[sh, -c, ${JSON.stringify(command)}]`
    : `[${command.trim().split(/\s+/).join(', ')}]`;
}

export const notAList = ({ input }: { input?: unknown }): string =>
  `must be a list of words, such as ${asArgv(typeof input === 'string' && input.trim() ? input : 'npm test')}`;

export const argv = z
  .array(text(GOVERN_LIMITS.wordChars).meta({ type: ['string', 'number', 'boolean'] }), { error: notAList })
  .min(1, 'is empty')
  .max(GOVERN_LIMITS.words, `may hold ${GOVERN_LIMITS.words} words at most`)
  .describe('The program and its arguments. No shell reads them; for one, write [sh, -c, "…"].')
  .transform(([program = '', ...args], context): Argv => {
    if (!program.trim()) context.addIssue('must start with a program');
    // A path may have a space in it, but a name that is looked up on the PATH does not.
    else if (/^[^/\s]+\s/.test(program))
      context.addIssue(`needs a comma between its words, as in ${asArgv([program, ...args].join(' '))}`);
    return [program, ...args];
  });

const seconds = wholeNumber(GOVERN_LIMITS.timeoutSeconds);
const name = line(LIMITS.nameChars).describe('Its name in progress lines and in the proof.');

const repositoryPath = line(LIMITS.pathChars)
  .refine((path) => !/^~\/|^[A-Za-z]:|(^|\/)\.\.(\/|$)/.test(path), 'must be inside the repository')
  .refine((path) => !/\\[\w*.]/.test(path), 'must use / between folders')
  .refine((path) => !/^[“”‘’„«]/.test(path), 'has curly quotes. Use straight ones')
  .trim();

/** A pattern that matches nothing forbids nothing, in silence, so the likely slips are refused. */
const forbiddenPath = repositoryPath.refine(
  (path) => !/,\s/.test(path),
  'has a comma and a space in it. Give each pattern its own item, and put no space inside { }',
);

const setupStep = z.strictObject({ argv, timeoutSeconds: seconds.optional() }, 'must look like { argv: [npm, ci] }');

const gate = z.strictObject(
  { name, argv, timeoutSeconds: orElse(seconds, DEFAULT_GATE_SECONDS, 'How long it may run.') },
  'must look like { name: test, argv: [npm, test] }',
);

/** A rubric that is nothing but a file's name would tell a judge nothing, so it is taken to mean the file. */
const FILE_NAME = /^[\w./-]+\.(toml|md|txt)$/;

const rubricFile = repositoryPath
  .refine((path) => !path.startsWith('/'), 'must be inside the repository')
  .overwrite((path) => path.replace(/^(\.\/)+(?=.)/, ''));

const judge = z
  .strictObject(
    {
      name,
      agent: agentName.describe('The judge, which must be of another model family than the maker.'),
      model: orElse(model, null, 'The judge’s model, in place of its own default.'),
      rubric: orElse(filledText(LIMITS.messageChars), null, 'What the judge should veto.'),
      rubricFile: orElse(rubricFile, null, 'A file that holds the rubric, such as .codex/agents/verifier.toml.'),
    },
    'must look like { name: judge, agent: codex, rubric: TEXT }',
  )
  .meta({ oneOf: [{ required: ['rubric'] }, { required: ['rubricFile'] }] })
  .refine(({ rubric, rubricFile }) => rubric || rubricFile, 'needs a rubric, or a rubricFile')
  .refine(({ rubric, rubricFile }) => !rubric || !rubricFile, 'has a rubric and a rubricFile. Keep one of them')
  .transform((one) => {
    const named = FILE_NAME.test(one.rubric ?? '') && rubricFile.safeParse(one.rubric).data;
    return named ? { ...one, rubric: null, rubricFile: named } : one;
  });

const byProcedure = z
  .strictObject({
    name: name.optional(),
    procedure: line(LIMITS.nameChars).describe('A read-only procedure in the runner’s runner.yaml. Cards only.'),
  })
  .transform(({ name, procedure }) => ({ name: name ?? procedure, procedure }));

/** The form is chosen first, because a union's complaint would be about both. */
const review = z
  .unknown()
  .transform((given, context) => {
    const form = typeof given === 'object' && given && 'procedure' in given ? byProcedure : judge;
    const { data, error } = form.safeParse(given, { reportInput: true });
    context.issues.push(...((error?.issues ?? []) as z.core.$ZodRawIssue[]));
    return data ?? z.NEVER;
  })
  .meta({
    anyOf: [judge, byProcedure].map((form) => ({ ...z.toJSONSchema(form, { io: 'input' }), $schema: undefined })),
  });

export const namedOnce = (all: { name: string }[], context: z.RefinementCtx): void => {
  const index = all.findIndex((one, at) => all.findIndex(({ name }) => name === one.name) < at);
  if (index >= 0)
    context.addIssue({ code: 'custom', path: [index, 'name'], message: `repeats "${all[index]?.name}". Rename one` });
};

const DOLLARS = `must be a number of dollars above 0 and up to ${LIMITS.budgetUsd.max}, such as 2.50`;
const iterations = wholeNumber({ min: 1, max: GOVERN_LIMITS.iterations });

const limits = z.strictObject(
  {
    iterations: orElse(iterations, DEFAULT_RUN_LIMITS.iterations, 'How many candidates the maker may offer.'),
    noProgress: orElse(iterations, DEFAULT_RUN_LIMITS.noProgress, 'How many in a row may repeat an earlier one.'),
    runUsd: orElse(z.number(DOLLARS).positive(DOLLARS).max(LIMITS.budgetUsd.max, DOLLARS), null, 'Dollars for a run.'),
    runTokens: orElse(budgetTokens, null, 'Tokens for a run.'),
    minutes: orElse(wholeNumber(GOVERN_LIMITS.minutes), null, 'Minutes of work for a run.'),
  },
  'must look like { iterations: 8, runUsd: 5 }',
);

const maker = z.union(
  [agentName, z.strictObject({ argv })],
  `must be ${AGENT_NAMES.join(', ')} or a program, such as { argv: [./agent.sh] }`,
);

export const contractFile = z.strictObject(
  {
    version: z.literal(1, 'must be the number 1'),
    goal: orElse(
      filledText(LIMITS.briefChars),
      null,
      'What `steward govern run` asks for. A card’s brief replaces it.',
    ),
    maker: orElse(maker, null, 'Who does the work in `steward govern run`. A card uses its own agent.'),
    setup: orElse(
      z.array(setupStep, A_LIST).max(GOVERN_LIMITS.setupSteps, `may hold ${GOVERN_LIMITS.setupSteps} at most`),
      null,
      'What prepares a clean checkout. It replaces the checkout’s own set-up.',
    ),
    gates: listOf(gate, GOVERN_LIMITS.gates)
      .superRefine(namedOnce)
      .describe('The commands that decide. Work is done when every one exits with 0.'),
    reviews: listOf(review, GOVERN_LIMITS.reviews)
      .superRefine(namedOnce)
      .describe('Judges, which can veto green gates and never overrule a red one.'),
    limits: orElse(limits, DEFAULT_RUN_LIMITS, 'When the loop stops although the gates are red.').meta({
      default: undefined,
    }),
    forbiddenPaths: listOf(forbiddenPath, GOVERN_LIMITS.forbiddenPaths).describe(
      'Patterns, as in .gitignore, of what the maker may not add, change, rename or delete. The contract is always among them.',
    ),
    ack: orElse(z.enum(ACK_MODES, `must be one of: ${ACK_MODES.join(', ')}`), 'never', 'When to wait for a person.'),
  },
  'must hold a contract, starting with "version: 1"',
) satisfies z.ZodType<Contract>;
