/** What a proof is about, what it took, and how to check it again. */
import {
  CONTRACT_FILE,
  describeRunCost,
  describeSpend,
  describeTokens,
  describeUsd,
  NOT_DIRECT_WORDS,
  type RunLimits,
  toMicroUsd,
} from '@steward/core';
import type { CardDetail, RoundView } from '@steward/protocol';
import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '../../ui/button.tsx';
import { Copyable } from '../../ui/copyable.tsx';
import { Facts, Section } from '../../ui/section.tsx';
import { Code } from '../../ui/text.tsx';
import { Time } from '../../ui/time.tsx';
import { Paths } from './findings.tsx';

type StopProof = NonNullable<CardDetail['proof']>;
type Candidate = NonNullable<RoundView['candidate']>;

const PROOF_FILE = 'stop_proof.json';

export const Hash = ({ of }: { of: string }): ReactNode => (
  <span title={of}>
    <Code>{of.slice(0, 12)}</Code>
  </span>
);

function describePublication({ branch, base }: CardDetail, { publication, notDirect }: Candidate): ReactNode {
  if (publication === null) return 'Nowhere';
  if (publication === 'unchanged') return 'Nowhere: it changes nothing';
  const words = { pushed: 'Pushed to', local: 'Left on the local branch', landed: 'Landed on' };
  return (
    <>
      {words[publication]} <Code>{publication === 'landed' ? base?.branch : branch}</Code>
      {notDirect && <p className="mt-1 text-soft">{NOT_DIRECT_WORDS[notDirect]}</p>}
    </>
  );
}

const describeBudget = ({ runUsd, runTokens, minutes }: RunLimits): string =>
  [runUsd && describeUsd(toMicroUsd(runUsd)), runTokens && describeTokens(runTokens), minutes && `${minutes} min`]
    .filter(Boolean)
    .join(' · ');

function Iterations({ used, limit }: { used: number; limit: number }): ReactNode {
  return (
    <span className="flex items-center gap-2.5">
      {used} of {limit}
      <span className="h-1.5 w-24 overflow-hidden rounded-xs bg-hover">
        <span className="block h-full bg-faint" style={{ width: `${Math.min(used / limit, 1) * 100}%` }} />
      </span>
    </span>
  );
}

/** `proof` is null while the card is under way. */
export function Details({ card, proof }: { card: CardDetail; proof: StopProof | null }): ReactNode {
  const { loop, base, rounds, spend } = card;
  const verified = proof ? (proof.candidate ? proof : null) : loop?.last;
  const round = rounds.findLast(({ candidate }) => candidate);
  const commit = verified?.candidate ?? round?.candidate?.commit;
  const from = verified?.base ?? base?.commit;
  // Under a contract, an earlier round's publication says nothing of the commit that was verified last.
  const handedIn = (verified ? rounds.at(-1) : round)?.candidate;
  const overtaken = !verified && round && round.number < rounds.length;
  return (
    <Section
      level={3}
      title="Details"
      about={overtaken && `Round ${rounds.length} came after this commit, and has handed in nothing.`}
    >
      <Facts
        facts={{
          Iterations: loop && <Iterations used={loop.iterations} limit={loop.limits.iterations} />,
          'Tests edited':
            verified && (verified.editedTests.length > 0 ? <Paths paths={verified.editedTests} /> : 'None'),
          Cost: proof
            ? describeRunCost(proof.cost).replace(/^Cost unknown/, 'Unknown')
            : spend.totalTokens > 0 && describeSpend(spend),
          Budget: loop && describeBudget(loop.limits),
          'Approved by': proof?.approvedBy,
          Contract: loop && (
            <>
              <Hash of={proof?.contractHash ?? loop.contract.hash} /> in{' '}
              {loop.contract.source === 'runner' ? 'runner.yaml' : CONTRACT_FILE}
            </>
          ),
          Base: from && (
            <>
              <Hash of={from} /> {base && `on ${base.branch}`}
            </>
          ),
          Candidate: commit && <Code>{commit}</Code>,
          Published: handedIn && describePublication(card, handedIn),
          Recorded: proof && <Time at={proof.at} />,
        }}
      />
    </Section>
  );
}

function download(proof: StopProof): void {
  const file = new Blob([`${JSON.stringify(proof, null, 2)}\n`], { type: 'application/json' });
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement('a'), { href, download: PROOF_FILE }).click();
  URL.revokeObjectURL(href);
}

export function CheckAgain({ proof }: { proof: StopProof }): ReactNode {
  return (
    <Section
      level={3}
      title="Check it yourself"
      about="In a clone that has the candidate, this checks the proof again."
    >
      <div className="flex gap-2 max-sm:flex-col sm:items-center">
        <Button icon={Download} onClick={() => download(proof)}>
          Download {PROOF_FILE}
        </Button>
        <div className="min-w-0 flex-1">
          <Copyable label="Command that verifies it" text={`steward govern verify ${PROOF_FILE}`} />
        </div>
      </div>
    </Section>
  );
}

export function GetAContract({ card }: { card: CardDetail }): ReactNode {
  return (
    <Section
      level={3}
      title="Have Steward prove the next one"
      about={
        <>
          A <Code>{CONTRACT_FILE}</Code> names the checks that “done” must pass. Run this in the repository, then commit
          the file to <Code>{card.base?.branch ?? 'the base branch'}</Code> and push it.
        </>
      }
    >
      <Copyable label="Command that writes a contract" text="steward govern init" />
    </Section>
  );
}
