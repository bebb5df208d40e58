import type { Range } from '@steward/core';
import type { CardDetail } from '@steward/protocol';
import { fields, indent, paragraphs } from '../output.ts';

const describeRange = ({ commit, since }: Range): string => (since ? `${since}..${commit}` : commit);

/** What a procedure's run was given, and what it found. */
export function describeProcedureRun({ procedure: run }: CardDetail): string {
  if (!run) return '';
  const inputs = fields({
    Instructions: run.instructionsHash,
    Repository: describeRange(run),
    World: run.world && describeRange(run.world),
    'For task': run.review?.cardId,
    Verdict: run.review && (run.review.verdict ?? 'none'),
  });
  return paragraphs(
    `Procedure ${run.name} (${run.access}):\n${indent(inputs)}`,
    run.findings ? `Findings:\n${indent(run.findings)}` : '',
  );
}
