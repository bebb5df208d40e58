/** The bedtime check: whether a night of work can go on unattended, and a person would hear if it did not. */
import { type AgentName, describeMinutes, gistOf, NOT_ON_GITHUB, seconds, wholeMinutes } from '@steward/core';
import { type Check, checkoutRecord, type InboxItem } from '@steward/protocol';
import type { Caller } from '../access/caller.ts';
import { inProjects, type Membership, membershipsOf, type ProjectRef } from '../access/roles.ts';
import { checkHeartbeat } from '../alarms/heartbeat.ts';
import { loadCards, UNFINISHED } from '../cards/card.ts';
import type { Control } from '../control.ts';
import { inboxOf } from '../inbox/inbox.ts';
import { probeChannels } from '../notify/health.ts';
import { settingsOf } from '../projects/settings.ts';
import { describeRevoked } from '../runners/find.ts';
import { vitalsOf } from '../runners/vitals.ts';
import { budgetsLeft } from '../spend/budgets.ts';
import { RUNNER_REF, type Store } from '../store.ts';
import { within } from './asking.ts';
import { type Watcher, watchersOf } from './watch.ts';

const ANSWER_MS = seconds(15);
const NAMED_WAITS = 3;

/** Each project's own agent, and those of its cards that are under way. */
async function agentsOn(store: Store, runnerId: string, projects: ProjectRef[]): Promise<AgentName[]> {
  const checkouts = await store.checkout.findMany({
    where: { runnerId, ...inProjects(projects) },
    include: { project: true },
  });
  const cards = await loadCards(store, { runnerId, ...inProjects(projects), ...UNFINISHED });
  const own = checkouts.flatMap(
    ({ project, record }) => checkoutRecord.safeParse(record).data?.providers?.agents ?? settingsOf(project).agent,
  );
  return [...new Set([...own, ...cards.map(({ agent }) => agent)])];
}

async function checkRunner(
  control: Control,
  runner: Watcher,
  projects: ProjectRef[],
  isOneOfSeveral: boolean,
): Promise<Check[]> {
  const name = `Runner ${runner.name}`;
  const failed = (text: string): Check[] => [{ name, ok: false, text }];
  const row = await control.prisma.runner.findUniqueOrThrow({ where: { id: runner.id } });
  if (row.revokedAt) return failed(describeRevoked(runner));
  if (runner.silentSince !== null) {
    const length = describeMinutes(wholeMinutes(Date.now() - runner.silentSince));
    return failed(`Disconnected for ${length}, so its agents and disk are unchecked. Start Steward on it.`);
  }
  const agents = await agentsOn(control.prisma, runner.id, projects);
  const checks = await within({ waitMs: ANSWER_MS }, async () =>
    control.links.get(runner.id)?.ask({ ask: 'check_up', agents }, async (reply) => reply.checks),
  );
  if (!checks)
    return failed('It gave no answer, so its agents and disk are unchecked. Check again, then look at its log.');
  const where = isOneOfSeveral ? ` on ${runner.name}` : '';
  const configProblem = vitalsOf(row)?.configProblem;
  const troubles = [
    ...(row.draining
      ? failed(`Drained, so it starts no round. Undo that with \`steward runner undrain ${runner.name}\`.`)
      : []),
    ...(configProblem
      ? failed('Its runner.yaml has a mistake, so the last good settings are in force. See Runners.')
      : []),
  ];
  return [
    ...(troubles.length > 0 ? troubles : [{ name, ok: true, text: 'Connected.' }]),
    ...checks.map((check) => ({ ...check, name: check.name + where })),
  ];
}

async function checkRunners(control: Control, projects: ProjectRef[]): Promise<Check[]> {
  const runners = await watchersOf(control.prisma, control, inProjects(projects).projectId.in);
  return (
    await Promise.all(runners.map((runner) => checkRunner(control, runner, projects, runners.length > 1)))
  ).flat();
}

async function checkSwitches(store: Store, projects: ProjectRef[]): Promise<Check[]> {
  if (projects.length === 0) {
    return [
      { name: 'Projects', ok: true, text: 'None yet, so no agent is checked. Add one with `steward project add`.' },
    ];
  }
  const rows = await store.project.findMany({
    where: { id: inProjects(projects).projectId },
    include: { _count: { select: { checkouts: true } } },
    orderBy: { name: 'asc' },
  });
  return rows.flatMap((project) => {
    const { enabled, paused } = settingsOf(project);
    const texts = [
      ...(project._count.checkouts > 0
        ? []
        : ['It has no checkout, so no card can run. Add one with `steward project add`.']),
      ...(enabled ? [] : ['Steward is switched off, so nothing is watched. Switch it on in the project’s settings.']),
      ...(paused ? ['Paused, so no queued card will start. Resume it on its board, or with `steward resume`.'] : []),
    ];
    return texts.map((text) => ({ name: `Project ${project.name}`, ok: false, text }));
  });
}

async function checkChannels(control: Control, caller: Caller): Promise<Check[]> {
  const channels = await probeChannels(control, caller);
  if (channels.length > 0) {
    return channels.map(({ name, problem }) => ({ name, ok: problem === null, text: problem ?? 'Reachable.' }));
  }
  return [{ name: 'Telegram', ok: true, text: 'Not linked, so news waits in the web app. Link it under Channels.' }];
}

/** Only where finishing needs it. */
async function checkForges(store: Store, projects: ProjectRef[]): Promise<Check[]> {
  const checkouts = await store.checkout.findMany({
    where: inProjects(projects),
    include: { project: true, runner: RUNNER_REF },
  });
  return checkouts
    .filter(({ project }) => settingsOf(project).publish === 'pull_request')
    .map(({ project, runner, record }) => {
      const where =
        checkouts.filter(({ projectId }) => projectId === project.id).length > 1 ? ` on ${runner.name}` : '';
      const { forge } = checkoutRecord.parse(record);
      const problem = forge ? forge.problem : NOT_ON_GITHUB;
      return { name: `GitHub for ${project.name}${where}`, ok: problem === null, text: problem ?? 'The token works.' };
    });
}

function nameOf(item: InboxItem): string {
  if (item.type === 'card') return `#${item.card.number} ${item.card.title}`;
  if (item.type === 'session') return item.session.name;
  if (item.type === 'duty') return item.incident.subject;
  if (item.type === 'runner') return `runner ${item.incident.subject}`;
  return `the ${item.type === 'budget' ? 'budget' : 'queue'} of ${item.project.name}`;
}

async function checkWaiting(control: Control, projects: Membership[]): Promise<Check[]> {
  const names = [...new Set((await inboxOf(control, projects)).needsYou.map(nameOf))];
  const name = 'Waiting on you';
  if (names.length === 0) return [{ name, ok: true, text: 'Nothing.' }];
  const rest = names.length > NAMED_WAITS ? ` and ${names.length - NAMED_WAITS} more` : '';
  const listed = names.slice(0, NAMED_WAITS).map(gistOf).join(', ');
  return [{ name, ok: false, text: `${listed}${rest}. Open Needs you before you go.` }];
}

/** Other features word their lines as phrases. */
const asSentence = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1).replace(/\.?$/, '.');

export async function runChecks(control: Control, caller: Caller): Promise<Check[]> {
  const { prisma } = control;
  const projects = await membershipsOf(prisma, caller);
  const groups = await Promise.all([
    checkRunners(control, projects),
    checkSwitches(prisma, projects),
    budgetsLeft(control, caller),
    checkChannels(control, caller),
    checkHeartbeat(control, caller),
    checkForges(prisma, projects),
    checkWaiting(control, projects),
  ]);
  return groups.flat().map((check) => ({ ...check, text: asSentence(check.text) }));
}
