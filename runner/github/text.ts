/** Text on its way to GitHub, where it must stay text, and text from GitHub, made fit to store. */
import {
  describeGateTime,
  describeIterations,
  describeRunCost,
  GATE_WORDS,
  type GateResult,
  LIMITS,
  pushedCandidates,
  redact,
  type StopProof,
  type Task,
  VERDICT_WORDS,
} from '@steward/core';
import { z } from 'zod';

/** Invisible, and enough to keep GitHub from reading what it splits. */
const JOINER = '\u2060';
const CLOSING =
  /\b(clos|fix|resolv)(?=(?:e|es|ed)?\b[:\s]{1,2000}(?:[\w./-]{0,200}#\d|GH-\d|https?:\/\/\S{1,300}\/issues\/\d))/gi;
/** With its joiners, this stays under GitHub's 65,536. */
const QUOTED_CHARS = 50_000;

/** A squash copies the title and description into a commit message, where a keyword closes an issue even from a code block. */
const defused = (text: string): string =>
  redact(text)
    .replace(CLOSING, (stem) => `${stem[0]}${JOINER}${stem.slice(1)}`)
    .replace(/<!--(?= \/?steward)/g, `<!${JOINER}--`);

export const titleOf = ({ title }: Task): string =>
  clipped(defused(title).replace(/(?<!\w)@(?=\w)/g, `@${JOINER}`), 256);

/** In a code block nothing is a mention, a link or an image. Such a block does not wrap, so long lines are broken. */
function quoted(text: string): string {
  const wrapped = defused(clipped(text, QUOTED_CHARS).trim()).replace(/^.{121,}$/gm, (line) =>
    line.replace(/(.{1,120})(?: |$)/g, '$1\n').trimEnd(),
  );
  const safe = wrapped.replace(/`{8}/g, `$&${JOINER}`);
  const longest = (safe.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return safe && `${fence}text\n${clipped(safe, 64_000)}\n${fence}`;
}

/** How Steward knows its own issue again, when it never heard that creating it worked. */
export const markOf = ({ id }: Task): string => `<!-- steward:${id} -->`;
const END_MARK = '<!-- /steward -->';

const paragraphs = (...parts: (string | null)[]): string => parts.filter(Boolean).join('\n\n');

export const issueBody = (task: Task): string =>
  paragraphs(markOf(task), quoted(task.brief), `Created by Steward for card ${task.number}.`);

const SPAN_CHARS = 120;
const REASON_CHARS = 1000;

/** In a code span nothing is a mention, a link or an image. Nothing in it may end the span, its table cell or its row. */
const span = (text: string): string =>
  `\`${clipped(defused(text), SPAN_CHARS).replace(/`/g, "'").replace(/\|/g, '¦').replace(/\s+/g, ' ').trim() || '?'}\``;

function gateRow({ name, command, status, exitCode, durationMs, outputDigest }: GateResult): string {
  const cells = [span(name), span(command), GATE_WORDS[status], exitCode ?? '', describeGateTime(durationMs)];
  return `| ${cells.join(' | ')} | ${span(outputDigest.slice(0, 12))} |`;
}

/** A gate's output stays off the forge, whatever the project ships. */
function describeProof(proof: StopProof, commit: string): string {
  const { gates, verdicts, editedTests, approvedBy, contractHash, base, cost, iterations } = proof;
  const table = ['| Gate | Command | Result | Exit | Time | Output SHA-256 |', '|---|---|---|--:|--:|---|'];
  const facts = [
    `Contract ${span(contractHash?.slice(0, 12) ?? '')}, on base ${base}`,
    `${describeIterations(iterations)} · ${describeRunCost(cost)}`,
    editedTests.length > 0 ? `Tests edited: ${editedTests.map(span).join(', ')}` : 'No tests edited',
    ...(approvedBy ? [`Approved by ${span(approvedBy)}`] : []),
  ];
  return paragraphs(
    `### Proven\n\nSteward ran the contract’s gates on a clean checkout of ${commit}. This holds for no later commit.`,
    [...table, ...gates.map(gateRow)].join('\n'),
    ...verdicts.flatMap(({ name, agent, status, reason }) => [
      `Review ${span(name)} by ${agent}: ${VERDICT_WORDS[status].toLowerCase()}`,
      quoted(clipped(reason, REASON_CHARS)),
    ]),
    facts.map((fact) => `- ${fact}`).join('\n'),
  );
}

/** A task holds only the proof of its latest stop, so once that is of other work, what was written of this commit stays. */
function proofPart({ proof, loop }: Task, commit: string, present: string): string {
  const [opening, closing] = [`<!-- steward:proof ${commit} -->`, '<!-- /steward:proof -->'];
  if (proof?.outcome === 'proven' && proof.candidate === commit) {
    return paragraphs(opening, describeProof(proof, commit), closing);
  }
  const start = present.indexOf(opening);
  const end = present.indexOf(closing, start);
  if (start >= 0 && end >= 0) return present.slice(start, end + closing.length);
  if (loop?.contract.gates.length) return `The proof of ${commit} is in the history of the card’s task ref.`;
  return `### Unverified\n\nSteward ran no gate on ${commit}, so there is only the agent’s word that it is done.`;
}

/** Puts Steward's part in a description, in the place of its earlier one or else at the end. */
export function pullRequestBody(task: Task, present = ''): string {
  const { issue } = task.forge;
  const pushed = pushedCandidates(task).at(-1);
  const summary = quoted(pushed?.summary ?? '');
  const own = paragraphs(
    markOf(task),
    issue && `Closes #${issue.number}`,
    summary && `The agent’s summary:\n\n${summary}`,
    pushed ? proofPart(task, pushed.commit, present) : null,
    `From Steward’s card ${task.number}. Steward never merges.`,
    END_MARK,
  );
  const start = present.indexOf(markOf(task));
  const end = present.indexOf(END_MARK, start);
  if (start < 0 || end < 0) return paragraphs(present.trimEnd(), own);
  return present.slice(0, start) + own + present.slice(end + END_MARK.length);
}

/** Without what the database cannot hold, such as half of a character that the cut has split. */
const clipped = (text: string, maxChars: number): string =>
  text
    .replace(/\r\n?/g, '\n')
    .slice(0, maxChars)
    .replace(/(?![\n\t])[\p{Cc}\p{Cs}]/gu, '');

export const foreignText = (maxChars: number): z.ZodType<string> =>
  z
    .string()
    .nullish()
    .transform((text) => clipped(text ?? '', maxChars));

export const foreignLine: z.ZodType<string> = foreignText(LIMITS.titleChars).transform(
  (text) => text.replace(/\s+/g, ' ').trim() || 'Untitled',
);
