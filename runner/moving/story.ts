/** What an agent is told when it takes over a task with none of the conversations that led here. */
import { type Question, type Round, startsAfresh, type Task, type TaskLoop } from '@steward/core';

function tellQuestion({ text, answer, inProse }: Question): string[] {
  const asked = inProse
    ? 'The agent ended a turn with a question, whose words were not kept.'
    : `The agent asked:\n${text}`;
  if (!answer) return inProse ? [] : [`${asked}\nNobody has answered. Ask again if you need to know.`];
  if (answer.text !== null) return [`${asked}\n${answer.by} answered:\n${answer.text}`];
  return inProse ? [] : [`${asked}\nThe answer was typed in its terminal, and was not kept.`];
}

function tellRound({ number, request, questions, candidate, ending }: Round): string | null {
  const events = [
    request.feedback && `Feedback from ${request.by}:\n${request.feedback}`,
    ...questions.flatMap(tellQuestion),
    candidate && `The agent handed in ${candidate.commit.slice(0, 10)}, and said:\n${candidate.summary}`,
    ending?.failure && `The round failed: ${ending.failure.detail}`,
  ].filter(Boolean);
  return events.length > 0 ? `Round ${number}:\n${events.join('\n')}` : null;
}

function tellChecks({ iterations, limits, last }: TaskLoop): string | null {
  if (iterations.length === 0) return null;
  const red = last?.gates.filter(({ status }) => status === 'failed') ?? [];
  const failed = red.map(({ name, command }) => `${name} (${command})`).join(', ');
  const used = `The work has used ${iterations.length} of its ${limits.iterations} tries at the repository’s checks.`;
  return failed ? `${used} Last time these failed: ${failed}.` : used;
}

/** Null once the task has had a conversation on this runner. */
export function storySoFar(task: Task): string | null {
  const earlier = task.rounds.slice(0, -1);
  if (!startsAfresh(task) || earlier.length === 0) return null;
  const since = task.base ? `\`git log ${task.base.commit.slice(0, 10)}..\` and ` : '';
  return [
    `This task was begun on another machine, and you are taking it over. The work so far is in this worktree: read ${since}\`git status\` first, and carry on from there.`,
    ...earlier.map(tellRound),
    task.loop && tellChecks(task.loop),
  ]
    .filter(Boolean)
    .join('\n\n');
}
