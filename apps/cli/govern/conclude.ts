import { GOVERN_EXIT } from '@steward/core';
import { stopProof } from '@steward/protocol';
import type { Ending } from '@steward/runner';
import { z } from 'zod';
import { stewardHome } from '../home.ts';
import { type Format, oneLine, print, remark } from '../output.ts';
import { describeEnding } from './describe-ending.ts';

type Engine = typeof import('@steward/runner');
type Whereabouts = { cwd: string; home: string; env: NodeJS.ProcessEnv };

/** Loads the engine, does the work and prints how it ended. `exitCodeOf` is asked unless the work was turned away. */
export async function conclude(
  format: Format,
  work: (engine: Engine, here: Whereabouts) => Promise<Ending>,
  exitCodeOf: (ending: Ending) => number,
): Promise<void> {
  const engine = await import('@steward/runner');
  try {
    const ending = await work(engine, { cwd: process.cwd(), home: stewardHome(), env: process.env });
    print(format, z.encode(stopProof, ending.proof), () => describeEnding(ending));
    if (format.json) remark(describeEnding(ending));
    process.exitCode = exitCodeOf(ending);
  } catch (error) {
    if (!(error instanceof engine.Locked || error instanceof engine.ChangedSinceReview)) throw error;
    remark(`steward: ${oneLine(error.message)}`);
    process.exitCode = error instanceof engine.Locked ? GOVERN_EXIT.locked : GOVERN_EXIT.refused;
  }
}
