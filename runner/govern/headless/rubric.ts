import { type ContractReview, LIMITS } from '@steward/core';
import { parse } from 'smol-toml';
import { z } from 'zod';
import type { Git } from '../../host/git.ts';
import { RunnerProblem } from '../../host/problem.ts';

const agentFile = z.object({ developer_instructions: z.string(), model: z.string().optional() });

function fromCodexAgent(file: string, source: string): z.output<typeof agentFile> {
  try {
    return agentFile.parse(parse(source));
  } catch {
    throw new RunnerProblem(`${file} is not a Codex agent file with developer_instructions.`);
  }
}

/** A file is read at the base, where the maker cannot have changed it. A Codex agent's own model is for Codex alone. */
export async function rubricOf(
  review: ContractReview,
  git: Git,
  base: string,
): Promise<{ text: string; model: string | null }> {
  const { rubric, rubricFile: file, agent, model } = review;
  if (file === null) return { text: rubric ?? '', model };
  const source = await git.ask(['cat-file', 'blob', `${base}:${file.replace(/^\.\//, '')}`]);
  if (source === null) throw new RunnerProblem(`The rubric ${file} is not in the base commit. Commit it first.`);
  const own = file.endsWith('.toml') ? fromCodexAgent(file, source) : { developer_instructions: source };
  const text = own.developer_instructions.trim();
  if (!text || text.length > LIMITS.briefChars) {
    throw new RunnerProblem(
      `The rubric in ${file} must have from 1 to ${LIMITS.briefChars.toLocaleString('en')} characters.`,
    );
  }
  return { text, model: model ?? (agent === 'codex' ? (own.model ?? null) : null) };
}
