/** From a capture to its reading. The runner and `steward explain` both come here. */
import type { AgentName, Capture, Reading } from '@steward/core';
import { AGENTS } from './agents.ts';

/** A person's own rule, from `runner.yaml`. It can only escalate: a screen that it matches gets no key. */
export type ScreenRule = { name: string; contains: string[]; agent?: AgentName | undefined };

export type Explained = Reading & { why: string };

/** Text further up is history, and would keep a rule matching long after its cause was gone. */
const RULE_ROWS = 15;
// biome-ignore lint/suspicious/noControlCharactersInRegex: it strips the colours of a captured screen.
const COLOURS = /\u001b\[[\d;:]*m/g;

/** Without spaces, text matches however the CLI wrapped it. */
const squeezed = (text: string): string => text.replace(/\s+/g, '').toLowerCase();

function ownRuleFor({ agent, screen }: Capture, rules: ScreenRule[]): ScreenRule | undefined {
  if (rules.length === 0) return undefined;
  const rows = screen.replace(COLOURS, '').split('\n').map(squeezed).filter(Boolean);
  const bottom = rows.slice(-RULE_ROWS).join('');
  return rules.find(
    (rule) => (rule.agent ?? agent) === agent && rule.contains.every((text) => bottom.includes(squeezed(text))),
  );
}

export function readCapture(capture: Capture, rules: ScreenRule[]): Explained {
  const agent = AGENTS[capture.agent];
  const reading = agent.read(capture);
  const needsAPersonAnyway = ['permission_prompt', 'question', 'session_ended'].includes(reading.state);
  const own = needsAPersonAnyway ? undefined : ownRuleFor(capture, rules);
  if (!own) return { ...reading, why: agent.why(reading.rule) };
  const why = `The bottom of the screen holds the text of your rule “${own.name}” in runner.yaml.`;
  return { state: 'unknown', reason: 'screen_rule', rule: own.name, mayType: false, why };
}
