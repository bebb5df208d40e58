/**
 * `task.md`: the task's facts as YAML front matter, and its brief as the body. Once the agent has revised the body, what
 * the person wrote is among the facts, as `askedFor`.
 */
import type { Task } from '@steward/core';
import { taskRecord } from '@steward/protocol';
import { parse, stringify } from 'yaml';
import { z } from 'zod';

const VERSION = 1;
const FENCE = '---\n';

const frontMatter = z.looseObject({ version: z.literal(VERSION), agentBrief: z.looseObject({}).nullish() });

export function formatTask(task: Task): string {
  const { brief, agentBrief, ...facts } = z.encode(taskRecord, task);
  const revised = agentBrief && { askedFor: brief, agentBrief: { ...agentBrief, text: undefined } };
  // Quoted strings stay on one line, so no text of a person's or an agent's can look like the closing fence.
  const options = { lineWidth: 0, blockQuote: false, doubleQuotedAsJSON: true, aliasDuplicateObjects: false } as const;
  const yaml = stringify(
    { version: VERSION, ...facts, ...revised },
    { ...options, defaultStringType: 'QUOTE_DOUBLE', defaultKeyType: 'PLAIN' },
  );
  return `${FENCE}${yaml}${FENCE}${agentBrief?.text ?? brief}`;
}

export function parseTask(file: string): Task {
  const end = file.indexOf(`\n${FENCE}`);
  const facts = frontMatter.parse(parse(file.slice(FENCE.length, end + 1)));
  const body = file.slice(end + 1 + FENCE.length);
  const revised = facts.agentBrief && { brief: facts.askedFor, agentBrief: { ...facts.agentBrief, text: body } };
  return taskRecord.parse({ ...facts, brief: body, ...revised });
}
