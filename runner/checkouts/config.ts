/** `runner.yaml`: the checkouts on this host, and what runs in them with the runner's own authority. */

import { statSync } from 'node:fs';
import { isAbsolute, join, normalize } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { ScreenRule } from '@steward/agents';
import { type AgentName, LIMITS, type ProviderOrder, type Tuning, tuningOf } from '@steward/core';
import { agentName, contractFile, hostPath, id, line, listOf, notAList, text, wholeNumber } from '@steward/protocol';
import { type Document, isSeq } from 'yaml';
import { z } from 'zod';
import { execution, NEEDS_EXECUTION } from '../execution/config.ts';
import { readIfPresent, replaceFile } from '../host/files.ts';
import { messageOf, RunnerProblem } from '../host/problem.ts';
import { commands } from '../operator/config.ts';
import { probes } from '../probes/config.ts';
import { procedures, whyNotProcedure } from '../procedures/config.ts';
import { providers } from '../providers/config.ts';
import { faultsOfRhythms, rhythms } from '../rhythms/config.ts';
import { modelAddress } from '../small-model/address.ts';
import { targets } from '../targets/config.ts';
import { world } from '../world/config.ts';
import { absolutePath, expandHome, gitName } from '../yaml/fields.ts';
import { readYaml } from '../yaml/read.ts';

const FILE_BYTES = 1024 * 1024;

const TEMPLATE = `# This host's runner. Changes apply as soon as the file is saved.
version: 1
roundsAtOnce: 8
checkouts:
`;

const step = z.strictObject(
  {
    argv: z.tuple([line(LIMITS.pathChars)], text(LIMITS.pathChars), { error: notAList }),
    timeoutSeconds: wholeNumber({ min: 1, max: 7200 }).optional(),
  },
  'must look like { argv: [npm, ci] }',
);
export type SetupStep = z.output<typeof step>;

const checkout = z.strictObject({
  project: id,
  path: absolutePath,
  baseBranch: gitName,
  remote: gitName.optional(),
  setup: listOf(step, 20),
  copy: listOf(
    hostPath.refine(
      (path) => !isAbsolute(path) && !/^\.\.?(\/|$)/.test(normalize(path)),
      'must be inside the repository',
    ),
    LIMITS.copiedFiles,
  ),
  contract: contractFile.optional(),
  rhythms,
  probes,
  targets,
  world,
  allowDirect: z.boolean('must be true or false').default(false),
  taskRemote: line(LIMITS.pathChars)
    .regex(/^[^-\s]/, 'is not a remote that git accepts')
    .transform(expandHome)
    .optional(),
});
export type Checkout = z.output<typeof checkout>;

const screenRule = z.strictObject({
  name: line(LIMITS.nameChars),
  contains: z.preprocess(
    (texts) => (typeof texts === 'string' ? [texts] : texts),
    z
      .array(line(LIMITS.patternChars), 'must be a text, or a list of texts')
      .min(1, 'is empty')
      .max(10, 'may hold 10 at most'),
  ),
  agent: agentName.optional(),
});

const endpoint = z.strictObject(
  { url: modelAddress.optional(), model: line(LIMITS.modelChars) },
  'must be off, or look like { url: http://127.0.0.1:11434/v1, model: llama3.2 }',
);
/** Not a union, whose complaint would not say which field is wrong. */
const smallModel = z.preprocess(
  (value) => (value === 'off' || value === false ? null : (value ?? undefined)),
  endpoint.nullish(),
);

const glm = z.strictObject(
  {
    baseUrl: z.url({ protocol: /^https?$/, error: 'must be an http or https address' }).max(LIMITS.pathChars),
    tokenFile: absolutePath,
  },
  'must look like { baseUrl: ADDRESS, tokenFile: PATH }',
);

const githubHost = z.strictObject(
  {
    host: line(255)
      .regex(/^[\w.-]+(:\d+)?$/, 'must be a host name, such as github.example.com')
      .toLowerCase()
      .default('github.com'),
    api: hostPath
      .refine(
        (api) => (URL.canParse(api) && api.startsWith('https://')) || modelAddress.safeParse(api).success,
        'must be an https address, because the token is sent to it',
      )
      .optional(),
    tokenFile: absolutePath.optional(),
  },
  'must look like { host: github.com, tokenFile: PATH }',
);

const sections = z.strictObject(
  {
    version: z.literal(1, 'must be the number 1'),
    roundsAtOnce: wholeNumber(LIMITS.roundsAtOnce).default(8),
    execution,
    providers: providers.optional(),
    procedures,
    commands,
    screenRules: listOf(screenRule, LIMITS.screenRules),
    smallModel,
    glm: glm.optional(),
    github: z.preprocess((hosts) => (hosts ? [hosts].flat() : []), listOf(githubHost, 20)),
    checkouts: listOf(checkout, 200).refine(
      (all) => new Set(all.map(({ project }) => project)).size === all.length,
      'names one project twice',
    ),
  },
  'must hold settings, starting with "version: 1"',
);
type Config = z.output<typeof sections>;

/** What one section needs of another. */
const schema = sections.superRefine((config, context) => {
  const complain = (path: (string | number)[], message: string): void =>
    context.addIssue({ code: 'custom', path, message, input: config });
  for (const [at, { projects = [] }] of config.commands.entries()) {
    for (const [index, id] of projects.entries()) {
      if (config.checkouts.some(({ project }) => project === id)) continue;
      complain(['commands', at, 'projects', index], 'is not the project of any checkout in this file');
    }
  }
  const known = {
    procedures: config.procedures,
    hasWorld: config.checkouts.some(({ world }) => world),
  };
  for (const [at, { rhythms, world }] of config.checkouts.entries()) {
    const unfit = world?.reconcile && whyNotProcedure(config.procedures, world.reconcile, 'write');
    if (unfit) complain(['checkouts', at, 'world', 'reconcile'], unfit);
    for (const [path, fault] of faultsOfRhythms(rhythms, known)) complain(['checkouts', at, 'rhythms', ...path], fault);
  }
  const [, second] = config.checkouts.flatMap(({ world }, at) => (world ? at : []));
  if (second) complain(['checkouts', second, 'world'], 'is a second world, and a runner has one');
  for (const [at, { probes, targets }] of config.checkouts.entries()) {
    if (config.execution === undefined && targets.length > 0)
      complain(['checkouts', at, 'targets', 0], NEEDS_EXECUTION);
    for (const [index, { review }] of targets.entries()) {
      const [unfit] = review.flatMap((name) => whyNotProcedure(config.procedures, name, 'read-only') ?? []);
      if (unfit) complain(['checkouts', at, 'targets', index, 'review'], unfit);
    }
    const repairing = probes.findIndex(({ monitorOnly }) => !monitorOnly);
    if (config.execution === undefined && repairing >= 0)
      complain(['checkouts', at, 'probes', repairing], NEEDS_EXECUTION);
  }
});

export function parseConfig(path: string, bytes: Buffer): { config: Config; document: Document } {
  if (bytes.length > FILE_BYTES) throw new RunnerProblem(`${path} is larger than 1 MB.`);
  const { value, document } = readYaml(path, bytes, schema);
  return { config: value, document };
}

export class RunnerConfig {
  /** Why the file, as it is now, was not taken. */
  problem: string | null = null;
  private config: Config;
  private stamp: string;

  constructor(private readonly path: string) {
    if (!readIfPresent(path)) replaceFile(path, TEMPLATE);
    this.stamp = this.currentStamp();
    this.config = this.read().config;
  }

  get roundsAtOnce(): number {
    return this.config.roundsAtOnce;
  }

  get execution(): Config['execution'] {
    return this.config.execution;
  }

  get providers(): Config['providers'] {
    return this.config.providers;
  }

  get providerOrder(): ProviderOrder | undefined {
    const { providers } = this.config;
    return providers && { agents: providers.order.map(({ agent }) => agent), fallback: providers.fallback };
  }

  tuningOf(agent: AgentName, model: string | null): Tuning {
    return tuningOf(agent, model, this.config.providers?.order.find((one) => one.agent === agent)?.profiles);
  }

  /** What it names that runs, or is obeyed, with the runner's own authority. */
  get trusted(): { commands: string[][]; files: string[] } {
    const drivers = this.checkouts.flatMap(({ targets }) => targets.map(({ driver }) => driver));
    const desks = this.checkouts.flatMap(({ world }) => (world?.desk ? join(world.desk, 'inbox') : []));
    return {
      commands: [...drivers, ...this.commands.map(({ argv }) => argv)],
      files: [...this.procedures.flatMap(({ file }) => file ?? []), ...desks],
    };
  }

  get procedures(): Config['procedures'] {
    return this.config.procedures;
  }

  get commands(): Config['commands'] {
    return this.config.commands;
  }

  get screenRules(): ScreenRule[] {
    return this.config.screenRules;
  }

  /** Undefined leaves it to each session's own agent CLI. */
  get smallModel(): z.output<typeof endpoint> | 'off' | undefined {
    return this.config.smallModel === null ? 'off' : this.config.smallModel;
  }

  get glm(): Config['glm'] {
    return this.config.glm;
  }

  get github(): Config['github'] {
    return this.config.github;
  }

  get checkouts(): Checkout[] {
    return this.config.checkouts;
  }

  checkoutOf(projectId: string): Checkout | undefined {
    return this.checkouts.find(({ project }) => project === projectId);
  }

  /** Whether the file changed. `vet` may refuse it. A bad edit throws once, and the last good settings stay in force. */
  async reload(vet: (edited: RunnerConfig) => Promise<void> = async () => {}): Promise<boolean> {
    const stamp = this.currentStamp();
    if (stamp === this.stamp) return false;
    this.stamp = stamp;
    try {
      this.read();
      const edited = new RunnerConfig(this.path);
      if (!isDeepStrictEqual(edited.execution ?? null, this.execution ?? null))
        throw new RunnerProblem(
          `${this.path} has another execution.user or settings for it. Restart the runner to apply that.`,
        );
      await vet(edited);
      // A checkout may have been added meanwhile, and the next look reads that too.
      if (edited.stamp !== this.currentStamp()) return false;
      this.config = edited.config;
      this.problem = null;
    } catch (error) {
      this.problem = messageOf(error);
      throw error;
    }
    return true;
  }

  /** Keeps the person's own comments and layout. */
  add(entry: Pick<Checkout, 'project' | 'path' | 'baseBranch' | 'setup' | 'copy'>): void {
    const { document } = this.read();
    if (!isSeq(document.get('checkouts'))) document.set('checkouts', document.createNode([]));
    const setup = entry.setup.map((command) => document.createNode(command, { flow: true }));
    document.addIn(['checkouts'], document.createNode({ ...entry, setup }));
    const source = document.toString({ lineWidth: 0, flowCollectionPadding: false });
    this.config = parseConfig(this.path, Buffer.from(source)).config;
    replaceFile(this.path, source);
  }

  private read(): { config: Config; document: Document } {
    const bytes = readIfPresent(this.path);
    if (!bytes) throw new RunnerProblem(`${this.path} is missing. Put it back.`);
    return parseConfig(this.path, bytes);
  }

  private currentStamp(): string {
    const stats = statSync(this.path, { throwIfNoEntry: false });
    return `${stats?.ino} ${stats?.size} ${stats?.mtimeMs}`;
  }
}
