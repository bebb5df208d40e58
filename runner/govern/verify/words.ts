/** What a verification says to the maker. */
import { type GateResult, LIMITS, redact, type Verification } from '@steward/core';

const LISTED = 5;
/** The caller adds lines of its own. */
const NOTE_CHARS = LIMITS.messageChars - 2000;
const LINE_CHARS = 120;

/** One line that can be stored. */
export function shortened(text: string, maxChars: number): string {
  const line = redact(text).replace(/\p{Cc}/gu, ' ');
  return (line.length > maxChars ? `${line.slice(0, maxChars - 1)}…` : line).replace(/\p{Cs}/gu, '');
}

export const listed = (names: string[]): string =>
  names.slice(0, LISTED).join(', ') + (names.length > LISTED ? ` and ${names.length - LISTED} more` : '');

/** Indented, so that nothing in it reads as Steward's own words. */
function quoted(text: string, maxChars: number, keep: 'start' | 'end'): string {
  const block = text.replace(/^(?=.)/gm, '    ');
  if (block.length <= maxChars) return block;
  const cut = keep === 'end' ? `    …${block.slice(-maxChars)}` : `${block.slice(0, maxChars)}…`;
  return cut.replace(/\p{Cs}/gu, '');
}

function headingOf({ name, command, exitCode, detail, redOnBase }: GateResult): string {
  const how = detail ? shortened(detail, 2 * LINE_CHARS) : `exited with ${exitCode}`;
  const before = redOnBase ? ' It was red before your change too.' : '';
  return `Gate ${name} (${shortened(command, LINE_CHARS)}): ${how}.${before}`;
}

/** The failed gates with the end of their output, and the vetoes. It fits in one message however many there are. */
export function repairNote({ candidate, gates, verdicts }: Verification): string {
  const red = gates.filter(({ status }) => status === 'failed');
  const vetoes = verdicts.filter(({ status }) => status === 'vetoed');
  // A set-up that failed is the output of every gate.
  const outputs = red.map(({ output }, index) =>
    red.findIndex((one) => one.output === output) < index ? null : output,
  );
  const write = (share: number): string =>
    [
      `Your work is not done yet. Steward checked commit ${candidate.slice(0, 10)} in a clean checkout, which has none of your ignored or uncommitted files.`,
      ...red.flatMap((gate, index) => [headingOf(gate), outputs[index] && quoted(outputs[index], share, 'end')]),
      ...vetoes.flatMap(({ name, reason }) => [`Review ${name} vetoed it:`, quoted(reason, share, 'start')]),
      'Fix the cause. Do not weaken the checks, and do not edit the contract or node_modules.',
    ]
      .filter(Boolean)
      .join('\n\n');
  const quotes = outputs.filter(Boolean).length + vetoes.length;
  return write(Math.floor((NOTE_CHARS - write(1).length) / Math.max(quotes, 1)));
}
