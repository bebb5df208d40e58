import { ORPCError } from '@orpc/client';
import { CommanderError } from 'commander';
import { z } from 'zod';

const invalidInput = z.object({
  issues: z
    .array(z.object({ path: z.array(z.union([z.string(), z.number()])).default([]), message: z.string() }))
    .min(1),
});

const sentence = (text: string): string => (/[.?!)]$/.test(text) ? text : `${text}.`);

/** Steward's own rules read on from the field's name ("is empty"); zod's are sentences. */
function describeIssue({ path, message }: z.output<typeof invalidInput>['issues'][number]): string {
  if (path.length === 0) return message;
  return `${path.join('.')}${/^[a-z]/.test(message) ? '' : ':'} ${message}`;
}

/** Any failure of `command`, as the cause and the next step. */
export function explain(error: unknown, command: string): string {
  const seeHelp = `See \`${command} --help\`.`;
  if (error instanceof CommanderError) return `${sentence(error.message.replace(/^error: /, ''))} ${seeHelp}`;
  if (!(error instanceof ORPCError)) return error instanceof Error ? error.message : String(error);

  const invalid = invalidInput.safeParse(error.data);
  if (invalid.success) return `${invalid.data.issues.map(describeIssue).join('; ')}. ${seeHelp}`;
  if (error.status === 401) {
    return 'Steward did not accept the token. Set STEWARD_TOKEN to a new one from `steward token create`.';
  }
  if (error.status >= 500 && error.status !== 503 && error.status !== 504) {
    return `${sentence(error.message)} The log under STEWARD_HOME/logs on its host has the cause.`;
  }
  return sentence(error.message);
}
