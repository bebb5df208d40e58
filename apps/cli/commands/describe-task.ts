import {
  describeAction,
  describeOrigin,
  describeSpend,
  FAILURE_WORDS,
  isProfile,
  NOT_DIRECT_WORDS,
} from '@steward/core';
import type { CardDetail, CardView, IncidentView, RoundView } from '@steward/protocol';
import { fields, indent, localTime, paragraphs, table } from '../output.ts';
import { describeProcedureRun } from './describe-procedure.ts';
import { describeCardProof } from './describe-proof.ts';
import { describeIssue, describePullRequest } from './task-github.ts';

const stateOf = ({ chip, pending }: CardView): string =>
  [chip?.text, pending && `${pending} is pending`].filter(Boolean).join(' · ');

export const summarizeTask = (card: CardView): string =>
  `${card.project.name} #${card.number} ${card.title} · ${stateOf(card) || card.status} (${card.id})`;

export const describeTasks = (cards: CardView[]): string =>
  table(
    cards,
    {
      id: ({ id }) => id,
      task: ({ project, number }) => `${project.name} #${number}`,
      status: ({ status }) => status,
      ...(new Set(cards.flatMap(({ runnerName }) => runnerName ?? [])).size > 1 && {
        runner: ({ runnerName }: CardView) => runnerName,
      }),
      title: ({ title }) => title,
      state: stateOf,
    },
    'No tasks. Add one with `steward task add`.',
  );

export const resetOf = ({ kind, resetsAt }: IncidentView): string =>
  (kind === 'quota' || kind === 'budget') && resetsAt ? ` · resets ${localTime(resetsAt)}` : '';

function subjectOf({ project, task, runId, dutyId, hostId, subject, kind }: IncidentView): string {
  if (hostId) return `runner ${subject}`;
  if (kind === 'budget') return project.name;
  if (dutyId) return `${project.name} ${subject}`;
  return `${project.name} ${task ? `#${task.number}` : `${runId ? 'run' : 'slot'} ${subject}`}`;
}

export const describeIncidents = (incidents: IncidentView[], whenEmpty: string): string =>
  table(
    incidents,
    {
      opened: ({ openedAt }) => localTime(openedAt),
      about: subjectOf,
      status: ({ status }) => status,
      trouble: (incident) => `${incident.summary}${resetOf(incident)}`,
      actions: ({ actions }) =>
        actions
          .map((action) => `${describeAction(action)}${action.result === 'shadowed' ? '' : ` (${action.result})`}`)
          .join(', '),
      outcome: ({ resolution }) => resolution,
    },
    whenEmpty,
  );

const quote = (label: string, text: string | null | undefined): string[] =>
  text ? [`${label}:\n${indent(text)}`] : [];

function describeRound(round: RoundView, card: CardDetail): string {
  const spend = card.spend.rounds.find(({ number }) => number === round.number);
  const { number, cause, by, startedAt, outcome, phase, failure, candidate } = round;
  const details = [
    ...(spend ? [`Spend: ${describeSpend(spend)}`] : []),
    ...quote('Feedback', round.feedback),
    ...round.questions.flatMap(({ text, excerpt, answer }) => [
      ...quote('Asked', text),
      ...quote('On its screen', excerpt),
      ...quote('Answer', answer?.text),
    ]),
    ...(candidate && candidate.summary !== card.procedure?.findings
      ? quote(`Finished at ${candidate.commit.slice(0, 10)}`, candidate.summary)
      : []),
    ...(candidate?.notDirect ? [NOT_DIRECT_WORDS[candidate.notDirect]] : []),
    ...(failure
      ? [
          `Failed: ${FAILURE_WORDS[failure.cause]}`,
          ...quote('Detail', failure.detail),
          ...quote('Output', failure.output),
        ]
      : []),
  ];
  const heading = `Round ${number} · ${outcome ?? phase} · ${cause} by ${by} at ${localTime(startedAt)}`;
  return [heading, ...details.map(indent)].join('\n');
}

function explainIncident(incident: IncidentView): string {
  const { status, rule, why, note, earlier, offer, project } = incident;
  const isLive = status !== 'resolved';
  const details = [
    fields({
      Why: why && `${why}${rule ? ` (${rule})` : ''}`,
      Note: note,
      'Next time': isLive && offer ? `steward project set ${project.name} ${offer}=on` : null,
    }),
    ...quote('Earlier', earlier.map(({ summary, since }) => `${localTime(since)}  ${summary}`).join('\n')),
    ...quote('On its screen', isLive ? incident.excerpt : null),
  ].filter(Boolean);
  if (details.length === 0) return '';
  return [`${localTime(incident.openedAt)} · ${incident.summary}`, ...details.map(indent)].join('\n');
}

export function describeTask(card: CardDetail): string {
  return paragraphs(
    `${card.project.name} #${card.number} ${card.title}`,
    fields({
      Id: card.id,
      Status: card.status,
      State: stateOf(card),
      Refused: card.refusal,
      'Filed by': card.origin && describeOrigin(card.origin),
      Owner: card.owner,
      Priority: card.priority,
      Agent: card.agent ?? card.rounds.at(-1)?.agent,
      [isProfile(card.model) ? 'Profile' : 'Model']: card.model,
      'Permission mode': card.permissionMode,
      Runner:
        card.status === 'draft'
          ? card.chosenRunner?.name
          : card.runner && `${card.runner.name}${card.runner.connected ? '' : ' (not connected)'}`,
      'Task remote': card.moving.taskRemote?.problem && `failing · ${card.moving.taskRemote.problem}`,
      Spend: card.spend.totalTokens > 0 ? describeSpend(card.spend) : null,
      Branch: card.procedure?.access === 'read-only' ? null : card.branch,
      Issue: describeIssue(card),
      'Pull request': describePullRequest(card),
      'Open one at': card.status === 'review' ? card.forge?.compareUrl : null,
      GitHub: card.forgeProblem,
      Worktree:
        card.worktree &&
        `${card.worktree.path} (${card.worktree.state === 'none' ? 'not set up' : card.worktree.state})`,
    }),
    ...quote('Checks', card.pullRequest?.checks.map(({ name, state }) => `${state.padEnd(7)}  ${name}`).join('\n')),
    ...quote('Needs you', card.need?.text),
    describeProcedureRun(card),
    card.procedure?.findings ? '' : describeCardProof(card),
    ...quote('Brief', card.brief),
    ...quote('As the agent revised it', card.agentBrief?.text),
    ...card.notes.flatMap(({ by, text, heard }) =>
      quote(`Note from ${by}${heard ? '' : ', not given to the agent yet'}`, text),
    ),
    ...quote(card.chip?.text ?? '', card.closingNote),
    ...card.rounds.map((round) => describeRound(round, card)),
    describeIncidents(card.incidents, ''),
    ...card.incidents.map(explainIncident),
  );
}
