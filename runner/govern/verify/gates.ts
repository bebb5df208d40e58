/** Turns what a contract's commands did into results. */
import { commandLine, excerpt, type Gate, type GateResult, GOVERN_LIMITS, LIMITS } from '@steward/core';
import type { BrokenSetup, CleanCheckout } from './clean-checkout.ts';
import type { GateJob } from './job.ts';
import type { Logged } from './logged.ts';
import { withoutSecretsOf } from './secrets.ts';
import { listed, shortened } from './words.ts';

function resultOf(job: GateJob, gate: Gate, logged: Logged): GateResult {
  const { exitCode, ran, detail, outputDigest, durationMs, tail } = logged;
  const status = exitCode === 0 && !detail ? 'passed' : 'failed';
  return {
    name: gate.name,
    command: commandOf(gate),
    status: ran ? status : 'could_not_run',
    exitCode,
    detail: detail && shortened(detail, LIMITS.detailChars),
    outputDigest,
    durationMs,
    redOnBase: null,
    output: excerpt(withoutSecretsOf(job.env, tail), GOVERN_LIMITS.outputChars) || null,
  };
}

export const commandOf = ({ argv }: Gate): string => shortened(commandLine(argv), LIMITS.detailChars);

export function withoutSetup(job: GateJob, gates: Gate[], broken: BrokenSetup): GateResult[] {
  const how = broken.detail ?? `exited with ${broken.exitCode}`;
  const detail = `the set-up \`${commandLine(broken.argv)}\` failed: ${how}`;
  return gates.map((gate) => resultOf(job, gate, { ...broken, exitCode: null, ran: false, detail, durationMs: 0 }));
}

/** Every gate runs, so that the maker hears of all that is wrong at once. Each starts from the commit's own files. */
export async function runGates(job: GateJob, checkout: CleanCheckout, gates: Gate[]): Promise<GateResult[]> {
  const results: GateResult[] = [];
  for (const gate of gates) {
    job.onStep?.(`Running gate ${gate.name}: ${commandOf(gate)}`);
    const logged = await checkout.runGate(gate.name, gate);
    const changed = await checkout.restore();
    const rewrote = changed.length > 0 ? `changed tracked files: ${listed(changed)}` : null;
    results.push(resultOf(job, gate, { ...logged, detail: logged.detail ?? rewrote }));
  }
  return results;
}
