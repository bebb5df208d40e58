import { existsSync } from 'node:fs';
import { OUTCOME_WORDS } from '@steward/core';
import { id } from '@steward/protocol';
import type { Recheck } from '@steward/runner';
import type { Command } from 'commander';
import { define } from '../commands/define.ts';
import { absolutePath, stewardHome } from '../home.ts';
import { Lifetime } from '../lifetime.ts';
import { align, type Format, indent, oneLine, paragraphs, print, remark } from '../output.ts';
import { Problem } from '../problem.ts';
import { readTextFile } from '../text-file.ts';

type Options = Format & { commit?: string; base?: string; contract?: string };

const PROOF_CHARS = 2_000_000;
const OUTPUT_LINES = 15;
const MARKS = { ok: '✓', failed: '✗', not_checked: '–' };

const HELP = `
PROOF is a stop_proof.json, - for standard input, or the id of a card that ran on this host.
Without one, it is the proof of the last \`govern run\` here.

Exit codes: 0 proven, 1 error, 2 forged or stale, 4 violation. A true record of any
other stop exits as that stop did.`;

function conclusionOf({ result, outcome, candidate, isCurrent }: Recheck): string {
  if (result === 'refuted') return 'The proof does not hold.';
  if (result === 'unknown') return 'The proof cannot be checked here, because a gate could not run.';
  if (outcome !== 'proven')
    return `The record is true, but it is no proof of done. It says: ${OUTCOME_WORDS[outcome]}.`;
  const scope = isCurrent ? '' : ' HEAD has other files, and the proof says nothing of those.';
  return `The proof holds: ${candidate?.slice(0, 10)} is proven.${scope}`;
}

function describe(recheck: Recheck): string {
  const outputs = recheck.gates.flatMap(({ name, status, output }) =>
    status !== 'passed' && output
      ? `${oneLine(name)} printed:\n${indent(output.split('\n').slice(-OUTPUT_LINES).join('\n'))}`
      : [],
  );
  const rows = recheck.checks.map(({ name, status, detail }) => [`${MARKS[status]} ${name}`, detail]);
  return paragraphs(align(rows), ...outputs, conclusionOf(recheck));
}

async function sourceOf(proof: string): Promise<{ taskId: string } | { name: string; text: string }> {
  if (id.safeParse(proof).success && !existsSync(proof)) return { taskId: proof };
  return { name: proof === '-' ? 'The input' : proof, text: await readTextFile(proof, PROOF_CHARS) };
}

export function addGovernVerifyCommand(govern: Command): void {
  define(
    govern,
    'verify [proof]',
    'Check a proof against this repository, and run its gates again',
    'steward govern verify stop_proof.json --commit HEAD --base origin/main',
  )
    .option('--commit <revision>', 'refuse a proof that is about other files than this commit’s')
    .option('--base <revision>', 'refuse a proof whose base is not in this branch')
    .option('--contract <file>', 'the contract, where the base does not hold it')
    .addHelpText('after', HELP)
    .action(async (proof: string | undefined, { json, commit, base, contract }: Options) => {
      const source = proof === undefined ? 'last_run' : await sourceOf(proof);
      const { recheckProof } = await import('@steward/runner');
      const { signal } = new Lifetime();
      const recheck = await recheckProof({
        ...{ source, commit, base, signal, cwd: process.cwd(), home: stewardHome(), env: process.env },
        contractFile: contract && absolutePath(contract),
        onStep: (line) => remark(oneLine(line)),
      }).catch((error: unknown) => {
        throw signal.aborted ? new Problem('Stopped before the proof was checked.') : error;
      });
      print({ json }, recheck, describe);
      process.exitCode = recheck.exitCode;
    });
}
