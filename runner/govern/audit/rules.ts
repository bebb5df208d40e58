/** The faults that an audit looks for. An error defeats the proof; a warning weakens it. */
export const AUDIT_RULES = {
  'no-contract': { level: 'error', title: 'Nothing says what done means' },
  'invalid-contract': { level: 'error', title: 'The contract would be refused' },
  'no-objective-gate': { level: 'error', title: 'No command decides whether the work is done' },
  'gate-cannot-fail': { level: 'error', title: 'A gate passes whatever the maker does' },
  'gate-needs-shell': { level: 'error', title: 'A gate has shell syntax and no shell' },
  'missing-limit': { level: 'warning', title: 'A run has no budget' },
  'same-family-judge': { level: 'error', title: 'A judge is of the maker’s own model family' },
  'editable-tests': { level: 'warning', title: 'The maker may edit what checks its work' },
  'secret-in-gate': { level: 'error', title: 'A gate holds or needs a secret' },
  'unbounded-loop': { level: 'error', title: 'A script calls an agent in a loop with no limit' },
} as const;

export type AuditRule = keyof typeof AUDIT_RULES;

/** `file` is from the repository's root. */
export type Place = { file: string; line: number };

/** `message` is the fault, and `fix` the next step. */
export type Finding = Place & { rule: AuditRule; message: string; fix: string };
