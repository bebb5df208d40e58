/** How much of each thing Steward accepts. Input past a limit is refused; text from an agent's tools too. */
export const LIMITS = {
  nameChars: 64,
  titleChars: 200,
  briefChars: 50_000,
  /** A question, an answer, feedback, a note or a summary. */
  messageChars: 20_000,
  modelChars: 100,
  pathChars: 1024,
  excerptChars: 2000,
  detailChars: 2000,
  priority: { min: -100, max: 100 },
  silenceMinutes: { min: 1, max: 240 },
  backgroundMinutes: { min: 1, max: 1440 },
  reservePercent: { min: 0, max: 90 },
  budgetUsd: { min: 0.01, max: 1_000_000 },
  budgetTokens: { min: 1, max: 1_000_000_000_000 },
  roundsAtOnce: { min: 1, max: 32 },
  roundsPerTask: 100,
  notesPerTask: 100,
  movesPerTask: 20,
  briefRevisionsPerRound: 10,
  questionsPerRound: 50,
  copiedFiles: 100,
  heldCommits: 50,
  earlierTroubles: 10,
  /** The small model's one line. */
  noteChars: 200,
  patternChars: 200,
  screenRules: 100,
  /** Of each kind, in one checkout. */
  duties: 50,
  /** How many sessions one request may adopt or continue. */
  sessionsAtOnce: 200,
} as const;
