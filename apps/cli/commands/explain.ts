import type { Reading } from '@steward/core';
import type { Command } from 'commander';
import { readCaptures } from '../capture-file.ts';
import { stewardHome } from '../home.ts';
import { type Format, fields, harmless, localTime, paragraphs, toJson } from '../output.ts';
import { define } from './define.ts';

type Explanation = Pick<Reading, 'state' | 'reason' | 'rule' | 'mayType'> & {
  why: string;
  retryable?: boolean;
  dismissable?: boolean;
  resetsAt?: string;
  endsWithQuestion?: boolean;
};

function explanationOf(reading: Reading & { why: string; endsWithQuestion: boolean }): Explanation {
  const { state, reason, rule, why, mayType } = reading;
  const always = { state, reason, rule, why, mayType };
  if (state === 'idle' && reading.endsWithQuestion) return { ...always, endsWithQuestion: true };
  if (reading.state === 'api_error') return { ...always, retryable: reading.retryable };
  if (reading.state === 'dialog') return { ...always, dismissable: reading.dismissKey !== null };
  const resetsAt = reading.state === 'quota' && reading.resetsAt !== null && new Date(reading.resetsAt).toJSON();
  return resetsAt ? { ...always, resetsAt } : always;
}

const yesOrNo = (flag: boolean | undefined): string | undefined => (flag === undefined ? flag : flag ? 'yes' : 'no');

const describe = ({ state, reason, rule, why, ...details }: Explanation): string =>
  fields({
    Reading: reason && reason !== state ? `${state} (${reason})` : state,
    Rule: rule,
    Why: why,
    'May type': yesOrNo(details.mayType),
    'Ends with a question': yesOrNo(details.endsWithQuestion),
    Retryable: yesOrNo(details.retryable),
    Dismissable: yesOrNo(details.dismissable),
    Resets: details.resetsAt && localTime(details.resetsAt),
  });

export function addExplainCommand(program: Command): void {
  define(
    program,
    'explain <file>',
    'Print how each capture in a file reads, the rule that matched and why; - is standard input',
    'steward explain stuck.jsonl',
  ).action(async (file: string, { json }: Format) => {
    const [captures, { captureReader }] = await Promise.all([readCaptures(file), import('@steward/runner')]);
    const explanations = captures.map(captureReader(stewardHome())).map(explanationOf);
    const lines = explanations.map((one) => (json ? toJson(one) : describe(one)));
    process.stdout.write(`${json ? lines.join('\n') : harmless(paragraphs(...lines))}\n`);
  });
}
