/** What every kind of duty has, and how each tells a person where it stands. */

import type { Chip } from '../chips.ts';
import type { Instant } from '../time.ts';

export type DutyBase = { id: string; projectId: string; name: string };

/** One label and its value. A `commit` is shown short, and a `time` as so long ago or from now. */
export type Fact = { label: string } & ({ text: string } | { commit: string } | { time: Instant });

export type DutyStanding = {
  /** A word or two, such as "Passing". */
  chip: Chip;
  /** What it is set to do, such as "Runs curl every 5 min". */
  purpose: string;
  /** What happened last, what Steward did, and what is left for a person. Null when the chip says it all. */
  line: string | null;
  facts: Fact[];
  /** Its newest task. */
  taskId: string | null;
};
