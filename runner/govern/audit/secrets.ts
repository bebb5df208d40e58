/** Secrets in the commands that a contract runs. No finding repeats one. */
import { redact } from '@steward/core';
import { reachesGates } from '../verify/secrets.ts';
import type { Place } from './rules.ts';
import { placeIn } from './scripts.ts';
import { nodesIn } from './shell.ts';
import { type Step, scriptsUnder } from './trace.ts';

/** What tests use in place of a secret, and what only points at one. */
const STAND_INS = [
  /(=|password |bearer |authorization: ?(\w+ )?)["']?(\$\S+|(test|dummy|fake|mock|example|changeme|secret|password|postgres|root|local|dev|true|false|xxx|none)[\w-]*|\d{1,4}\b|\.{0,2}\/\S+)["']?/gi,
  /:\/\/[^\s/@]*@(?=localhost|127\.0\.0\.1)|:\/\/[\w.-]+(:\$[^\s@]+)?@|:\/\/\$[^\s@]+@/g,
];

function holdsSecret(text: string): boolean {
  const rest = STAND_INS.reduce((left, standIn) => left.replace(standIn, ' ; '), text);
  return redact(rest) !== rest;
}

/** A script does without a variable that it sets itself, or that it first tests for. */
const needsSecret = (script: string, variable: string): boolean =>
  variable !== 'PWD' &&
  !reachesGates(variable) &&
  !new RegExp(`\\b${variable}=(?!"?\\$\\{?${variable}\\b)|(\\b(for|read)\\b[-\\w ]* |-n "?\\$\\{?)${variable}\\b`).test(
    script,
  );

/** `variable` is the one that it needs, or null for a secret that is written out. */
export function secretIn(argv: string[], step: Step): (Place & { variable: string | null }) | null {
  if (holdsSecret(argv.join(' '))) return { file: step.file, line: step.line, variable: null };
  for (const script of scriptsUnder(step)) {
    const nodes = nodesIn(script.syntax);
    for (const node of nodes) {
      const source = script.text.slice(node.pos, node.end);
      if (node.type === 'Command' && holdsSecret(source)) return { ...placeIn(script, node.pos), variable: null };
      const isExpansion = node.type === 'SimpleExpansion' || node.type === 'ParameterExpansion';
      const [, variable] = (isExpansion && /^\$\{?([A-Z][A-Z\d_]*)(?:\}|:?\?|$)/.exec(source)) || [];
      if (variable && needsSecret(script.text, variable)) return { ...placeIn(script, node.pos), variable };
    }
  }
  return null;
}
