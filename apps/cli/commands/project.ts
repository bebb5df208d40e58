import { NOT_ON_GITHUB, PUBLISH_MODES, PULL_REQUEST_MODE_WORDS, type Settings } from '@steward/core';
import type { ProjectView, ProposalView } from '@steward/protocol';
import { type Command, Option } from 'commander';
import { api } from '../api.ts';
import { canAsk, confirm } from '../confirm.ts';
import { absolutePath } from '../home.ts';
import { type Format, fields, indent, paragraphs, print, remark, table } from '../output.ts';
import { Problem } from '../problem.ts';
import { define, defineGroup } from './define.ts';
import { parseSettings, SETTING_KEYS } from './settings.ts';

type AddOptions = Format & {
  name?: string;
  runner?: string;
  project?: string;
  yes?: boolean;
  install: boolean;
  copy: boolean;
} & Partial<Pick<Settings, 'shipContent' | 'publish'>>;

const SHIPPING =
  'Session content stays on this host unless the project ships it. If it does, a card also shows\n' +
  'the redacted tail of a stuck pane, and the output of a set-up that failed.';

const instructions = ({ checkouts }: ProjectView): string[] =>
  checkouts.flatMap(({ hindrance }) => (hindrance ? [hindrance.instruction] : []));

function describeProposal(proposal: ProposalView, joins: string | undefined): string {
  return fields({
    Repository: `${proposal.path} on ${proposal.runner.name}`,
    'Joins project': joins,
    Remote: proposal.remote ?? 'none, so finished work stays on a local branch',
    GitHub: proposal.forge && (proposal.forge.problem ?? `${proposal.forge.repository}, with a working token`),
    'Base branch': proposal.baseBranch,
    'Run in each worktree': proposal.install ?? 'nothing',
    'Copy into each worktree': proposal.copy.join(', ') || 'nothing',
  });
}

async function add(path: string, options: AddOptions): Promise<void> {
  if (path.trim() === '') throw new Problem('The path is empty. Name the repository’s folder, or `.` for this one.');
  const { runner } = options;
  // A `~` that got past the shell is the runner's to expand.
  const found = await api.projects.inspect({
    path: runner && path.startsWith('~') ? path : absolutePath(path),
    runner,
  });
  const joins = options.project ?? found.joins?.name;
  const proposal = { ...found, install: options.install ? found.install : null, copy: options.copy ? found.copy : [] };
  if (!options.json) remark(`${describeProposal(proposal, joins)}\n`);

  const asks = canAsk() && !options.yes && !options.json;
  const hasSetUp = proposal.install !== null || proposal.copy.length > 0;
  const accepted = !asks || !hasSetUp || (await confirm('Set up each worktree like this?', true));
  let { shipContent, publish } = options;
  const offersPulls = !joins && proposal.forge?.problem === null;
  if (asks && offersPulls && publish === undefined) {
    remark(PULL_REQUEST_MODE_WORDS);
    publish = (await confirm('Open pull requests?', false)) ? 'pull_request' : 'branch';
  }
  if (asks && !joins && shipContent === undefined) {
    remark(SHIPPING);
    shipContent = await confirm('Ship session content?', false);
  }

  const project = await api.projects.add({
    path: proposal.path,
    runner: proposal.runner.id,
    project: options.project,
    name: options.name,
    install: accepted && options.install,
    copy: accepted ? proposal.copy : [],
    shipContent,
    publish,
  });
  if (joins || project.checkouts.length > 1) {
    const isOverruled = (options.name ?? project.name) !== project.name || (shipContent ?? publish) !== undefined;
    return print(options, project, ({ name }) =>
      paragraphs(
        `Added the checkout on ${proposal.runner.name} to ${name}${isOverruled ? ', which keeps its name and settings' : ''}. A card goes to a runner with room, or to the one that --runner names.`,
        ...instructions(project),
      ),
    );
  }
  print(options, project, ({ name }) =>
    paragraphs(
      `Added ${name}${accepted ? '' : ' with no set-up'}. Give it a task:\n` +
        indent(`steward task add --project ${name} --title "…" --brief-file brief.md`),
      offersPulls &&
        publish === undefined &&
        `It can publish pull requests. ${PULL_REQUEST_MODE_WORDS}\n${indent(`steward project set ${name} publish=pull_request`)}`,
      shipContent === undefined && `${SHIPPING}\n${indent(`steward project set ${name} shipContent=true`)}`,
      ...instructions(project),
    ),
  );
}

function describeProjects(projects: ProjectView[]): string {
  const runners = new Set(projects.flatMap(({ checkouts }) => checkouts.map(({ runner }) => runner.id)));
  const list = table(
    projects,
    {
      name: ({ name }) => name,
      role: ({ role }) => role,
      steward: ({ settings }) => (settings.enabled ? 'on' : 'off'),
      'needs you': ({ needsYou }) => needsYou,
      path: ({ checkouts }) =>
        checkouts.map(({ runner, path }) => (runners.size > 1 ? `${runner.name}:${path}` : path)).join(', ') ||
        'no checkout',
    },
    'No projects yet. Add one with `steward project add PATH`.',
  );
  return paragraphs(list, ...new Set(projects.flatMap(instructions)));
}

const describeSettings = ({ settings }: ProjectView): string =>
  fields(
    Object.fromEntries(
      SETTING_KEYS.map((key) => [
        key,
        String(settings[key] ?? (key === 'model' || key === 'permissionMode' ? 'inherit' : 'none')),
      ]),
    ),
  );

export function addProjectCommands(program: Command): void {
  const project = defineGroup(program, 'project', 'Add, list and set up projects', 'steward project add .');

  define(
    project,
    'add <path>',
    'Add a repository on a runner, as a project or to the one with its remote',
    'steward project add ~/code/shop --name shop',
  )
    .option('--name <name>', 'the project’s name (default: the folder’s)')
    .option('--runner <name>', 'the runner whose host has the path (default: the only one, or the local one)')
    .addOption(new Option('--project <name>', 'add it to this project, whatever its remote').conflicts('name'))
    .option('-y, --yes', 'accept the proposal and ask nothing')
    .option('--no-install', 'do not run the proposed install command in each worktree')
    .option('--no-copy', 'do not copy the proposed ignored files into each worktree')
    .option('--ship-content', 'show the redacted tail of a stuck pane, and a failed set-up’s output, on cards')
    .option('--no-ship-content', 'keep all session content on its host (the default)')
    .addOption(new Option('--publish <mode>', 'what finishing a card does (default: branch)').choices(PUBLISH_MODES))
    .action(add);

  define(
    project,
    'remove-checkout <name>',
    'Take a runner’s checkout off a project',
    'steward project remove-checkout shop --runner build-2',
  )
    .requiredOption('--runner <name>', 'the runner that has it')
    .action(async (name: string, { runner, ...format }: Format & { runner: string }) =>
      print(
        format,
        await api.runners.removeCheckout({ project: name, runner }),
        (left) =>
          `${left.name} has no checkout on ${runner} now. Nothing on that host has changed, so \`steward project add\` brings it back.`,
      ),
    );

  define(project, 'list', 'List your projects', 'steward project list').action(async (format: Format) =>
    print(format, await api.projects.list(), describeProjects),
  );

  define(
    project,
    'set <name> [key=value...]',
    'Change settings, or show them',
    'steward project set shop silenceMinutes=20 nudge=off',
  )
    .addHelpText('after', `\nKeys:\n  ${SETTING_KEYS.join(', ')}`)
    .action(async (name: string, assignments: string[], format: Format) => {
      const result =
        assignments.length === 0
          ? await api.projects.get({ project: name })
          : await api.projects.set({ ...parseSettings(assignments), project: name });
      print(format, result, describeSettings);
      const on = (runner: { name: string }): string => (result.checkouts.length > 1 ? ` on ${runner.name}` : '');
      for (const { forge, runner } of result.settings.publish === 'pull_request' ? result.checkouts : []) {
        if (forge?.problem !== null)
          remark(`Pull requests cannot be opened${on(runner)}. ${forge?.problem ?? NOT_ON_GITHUB}`);
      }
      for (const { allowDirect, path, runner } of result.settings.publish === 'direct' ? result.checkouts : []) {
        if (!allowDirect)
          remark(`Work goes to its branch until runner.yaml${on(runner)} has allowDirect: true for ${path}.`);
      }
    });
}
