/** A failure that a person can put right. Its message is one line: the cause, then the next step. */
export class DatabaseProblem extends Error {
  override name = 'DatabaseProblem';
}

/** Node reports a host whose every address refused as an error with a code and no message. */
export function causeOf(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  return error.message || ('code' in error ? String(error.code) : error.name);
}
