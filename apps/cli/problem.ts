/** An expected failure. Its message is one line: the cause, then the next step. */
export class Problem extends Error {
  override name = 'Problem';
}

export const codeOf = (error: unknown): string | undefined =>
  error instanceof Error && 'code' in error ? String(error.code) : undefined;
