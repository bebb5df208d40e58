/** `task.md`: the task's facts as YAML front matter, and its brief as the body. */
import type { Task } from '@steward/core';
import { taskRecord } from '@steward/protocol';
import { parse, stringify } from 'yaml';
import { z } from 'zod';

const VERSION = 1;
const FENCE = '---\n';

export function formatTask(task: Task): string {
  const { brief, ...facts } = z.encode(taskRecord, task);
  // Quoted strings stay on one line, so no text of a person's or an agent's can look like the closing fence.
  const options = { lineWidth: 0, blockQuote: false, doubleQuotedAsJSON: true, aliasDuplicateObjects: false } as const;
  const yaml = stringify(
    { version: VERSION, ...facts },
    { ...options, defaultStringType: 'QUOTE_DOUBLE', defaultKeyType: 'PLAIN' },
  );
  return `${FENCE}${yaml}${FENCE}${brief}`;
}

export function parseTask(file: string): Task {
  const end = file.indexOf(`\n${FENCE}`);
  const facts = z.looseObject({ version: z.literal(VERSION) }).parse(parse(file.slice(FENCE.length, end + 1)));
  return taskRecord.parse({ ...facts, brief: file.slice(end + 1 + FENCE.length) });
}
