/** A contract as a person would like to find it: each field with its reason, and what is unused as an example. */
import { type AgentName, DEFAULT_GATE_SECONDS, DEFAULT_RUN_LIMITS, type SetupStep } from '@steward/core';
import { stringify } from 'yaml';
import type { Check } from './checks.ts';

export type Found = {
  goal: string | null;
  maker: AgentName | null;
  setup: SetupStep[];
  checks: Check[];
  reviews: { name: string; agent: AgentName; rubricFile: string }[];
  /** What runs with more authority than the maker has, or decides its gates. */
  guarded: string[];
  /** Only offered, since writing tests is ordinary work. */
  tests: string[];
};

const items = (values: unknown[]): string =>
  values
    .map((value) => {
      const inline = stringify(value, { collectionStyle: 'flow', lineWidth: 0, flowCollectionPadding: false });
      return `  - ${inline.trimEnd().replace(/^\{(.*)\}$/, '{ $1 }')}\n`;
    })
    .join('');

const asExample = (yaml: string): string => yaml.replace(/^(?=.)/gm, '# ');

const list = (field: string, values: unknown[], example: unknown): string =>
  values.length > 0 ? `${field}:\n${items(values)}` : asExample(`${field}:\n${items([example])}`);

function forbidden({ guarded, tests }: Found): string {
  if (tests.length === 0) return list('forbiddenPaths', guarded, 'tests/**');
  const why =
    '# The maker may write tests, and the proof lists any old one that it edited. To forbid both, uncomment:\n';
  if (guarded.length === 0) return `${why}${asExample(`forbiddenPaths:\n${items(tests)}`)}`;
  return `forbiddenPaths:\n${items(guarded)}${why}${asExample(items(tests))}`;
}

export function contractText(found: Found): string {
  const { goal, maker, setup, checks, reviews } = found;
  const gates = checks.map((check) => ({ ...check, timeoutSeconds: DEFAULT_GATE_SECONDS }));
  const judge = {
    name: 'judge',
    agent: maker === 'codex' ? 'claude' : 'codex',
    rubric: 'Veto stubs and special cases.',
  };
  return `# What "done" means here. Steward takes it from these checks, and never from an agent's word.
# After a change, run \`steward govern audit\`.
version: 1

# For \`steward govern run\`, whose --goal and --maker override them. A card has its own brief and agent.
${goal === null ? '# goal: Make the parser tests pass\n' : stringify({ goal }, { lineWidth: 0 })}\
${maker ? `maker: ${maker}` : '# maker: claude'} # claude, codex, glm, or { argv: [...] }

# Prepares a clean checkout before the gates run.
${list('setup', setup, { argv: ['npm', 'ci'] })}
# The work is done when every gate exits with 0. No shell reads an argv; for one, write [sh, -c, "a && b"].
${list('gates', gates, { name: 'test', argv: ['make', 'test'] })}
# A judge of another model family can veto green gates, and never overrules a red one.
${list('reviews', reviews, judge)}
# The loop stops at the first of these, and a person can grant more. There is also runTokens.
limits:
  iterations: ${DEFAULT_RUN_LIMITS.iterations}
  noProgress: ${DEFAULT_RUN_LIMITS.noProgress} # iterations in a row that only repeat an earlier one
  minutes: 60
  ${maker ? '' : '# '}runUsd: 5 # needs a maker that reports its cost

# Touching one of these, or this file, stops the loop.
${forbidden(found)}
# When to wait for a person's approval: never, on_pass or each_iteration.
ack: never
`;
}
