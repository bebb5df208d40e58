/** What an agent CLI's last words mean. */
import type { AgentName, Trouble } from '@steward/core';
import { failureOf, isBanner } from '../claude/failures.ts';
import { failureOf as codexFailureOf } from '../codex/failures.ts';
import type { Failure } from '../meaning.ts';
import type { Sighting } from '../reset-time.ts';

/** Other programs say "Not logged in" or "Request timed out" too. These are Claude Code's alone. */
const UNMISTAKABLE = /^API Error: |^You['’]ve hit your|^Credit balance|^Prompt is too long|\/login\b| · /;
const CODEX_ERROR = 'ERROR: ';

const troubleOf = (failure: Failure): Trouble => ({
  kind: failure.state,
  reason: failure.reason,
  resetsAt: failure.state === 'quota' ? failure.resetsAt : null,
});

export const claudeTrouble = (text: string, sighting: Sighting, code?: string): Trouble =>
  troubleOf(failureOf(text, sighting, code));

export const codexTrouble = (text: string, sighting: Sighting): Trouble => troubleOf(codexFailureOf(text, sighting));

/** Only a line that begins as an error does is one. */
export function troubleInLine(line: string, agent: AgentName | null, sighting: Sighting): Trouble | null {
  if (agent === 'codex' && line.startsWith(CODEX_ERROR)) return codexTrouble(line.slice(CODEX_ERROR.length), sighting);
  return isBanner(line) && (agent === 'claude' || UNMISTAKABLE.test(line)) ? claudeTrouble(line, sighting) : null;
}
