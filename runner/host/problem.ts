/** An expected failure. Its message is the one line that a person sees: the cause, then the next step. */
export class RunnerProblem extends Error {
  override name = 'RunnerProblem';
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

export const hasCode = (error: unknown, code: string): boolean =>
  error instanceof Error && 'code' in error && error.code === code;
