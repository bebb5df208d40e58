import { NOT_ON_GITHUB, PUBLISH_MODES, PULL_REQUEST_MODE_WORDS, type Settings } from '@steward/core';
import type { ProjectView, Proposal } from '@steward/protocol';
import { type Command, Option } from 'commander';
import { api } from '../api.ts';
import { canAsk, confirm } from '../confirm.ts';
import { absolutePath } from '../home.ts';
import { type Format, fields, indent, paragraphs, print, remark, table } from '../output.ts';
import { Problem } from '../problem.ts';
import { define, defineGroup } from './define.ts';
import { parseSettings, SETTING_KEYS } from './settings.ts';

type AddOptions = Format & { name?: string; yes?: boolean; install: boolean; copy: boolean } & Partial<
    Pick<Settings, 'shipContent' | 'publish'>
  >;

const SHIPPING =
  'Session content stays on this host unless the project ships it. If it does, a card also shows\n' +
  'the redacted tail of a stuck pane, and the output of a set-up that failed.';

const instructions = ({ checkouts }: ProjectView): string[] =>
  checkouts.flatMap(({ hindrance }) => (hindrance ? [hindrance.instruction] : []));

function describeProposal(proposal: Proposal): string {
  return fields({
    Repository: proposal.path,
    Remote: proposal.remote ?? 'none, so finished work stays on a local branch',
    GitHub: proposal.forge && (proposal.forge.problem ?? `${proposal.forge.repository}, with a working token`),
    'Base branch': proposal.baseBranch,
    'Run in each worktree': proposal.install ?? 'nothing',
    'Copy into each worktree': proposal.copy.join(', ') || 'nothing',
  });
}

async function add(path: string, options: AddOptions): Promise<void> {
  if (path.trim() === '') throw new Problem('The path is empty. Name the repository’s folder, or `.` for this one.');
  const found = await api.projects.inspect({ path: absolutePath(path) });
  const proposal = { ...found, install: options.install ? found.install : null, copy: options.copy ? found.copy : [] };
  if (!options.json) remark(`${describeProposal(proposal)}\n`);

  const asks = canAsk() && !options.yes && !options.json;
  const hasSetUp = proposal.install !== null || proposal.copy.length > 0;
  const accepted = !asks || !hasSetUp || (await confirm('Set up each worktree like this?', true));
  let { shipContent, publish } = options;
  const offersPulls = proposal.forge?.problem === null;
  if (asks && offersPulls && publish === undefined) {
    remark(PULL_REQUEST_MODE_WORDS);
    publish = (await confirm('Open pull requests?', false)) ? 'pull_request' : 'branch';
  }
  if (asks && shipContent === undefined) {
    remark(SHIPPING);
    shipContent = await confirm('Ship session content?', false);
  }

  const project = await api.projects.add({
    path: proposal.path,
    name: options.name,
    install: accepted && options.install,
    copy: accepted ? proposal.copy : [],
    shipContent,
    publish,
  });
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
  const list = table(
    projects,
    {
      name: ({ name }) => name,
      role: ({ role }) => role,
      steward: ({ settings }) => (settings.enabled ? 'on' : 'off'),
      'needs you': ({ needsYou }) => needsYou,
      path: ({ checkouts }) => checkouts.map(({ path }) => path).join(', '),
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

  define(project, 'add <path>', 'Add a repository on the runner’s host', 'steward project add ~/code/shop --name shop')
    .option('--name <name>', 'the project’s name (default: the folder’s)')
    .option('-y, --yes', 'accept the proposal and ask nothing')
    .option('--no-install', 'do not run the proposed install command in each worktree')
    .option('--no-copy', 'do not copy the proposed ignored files into each worktree')
    .option('--ship-content', 'show the redacted tail of a stuck pane, and a failed set-up’s output, on cards')
    .option('--no-ship-content', 'keep all session content on its host (the default)')
    .addOption(new Option('--publish <mode>', 'what finishing a card does (default: branch)').choices(PUBLISH_MODES))
    .action(add);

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
      for (const { forge } of result.settings.publish === 'pull_request' ? result.checkouts : []) {
        if (forge?.problem !== null) remark(`Pull requests cannot be opened. ${forge?.problem ?? NOT_ON_GITHUB}`);
      }
      for (const { allowDirect, path } of result.settings.publish === 'direct' ? result.checkouts : []) {
        if (!allowDirect) remark(`Work goes to its branch until runner.yaml has allowDirect: true for ${path}.`);
      }
    });
}
