/** What a verification found: violations, gates, verdicts and edited tests. */
import {
  AGENT_WORDS,
  describeGateTime,
  GATE_WORDS,
  type GateResult,
  GOVERN_LIMITS,
  VERDICT_WORDS,
  type Verdict,
  VIOLATION_TITLES,
  type Violation,
} from '@steward/core';
import { clsx } from 'clsx';
import { Check, CircleDashed, CircleSlash, type LucideIcon, ShieldAlert, X } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { cardPath } from '../../ui/address.tsx';
import { ROWS, Section } from '../../ui/section.tsx';
import { Code, Output, PlainText, Sentence } from '../../ui/text.tsx';
import { Visible } from '../diff/visible.tsx';

type Look = { icon: LucideIcon; words: string; colour: string };

const NO_RESULT: Look = { icon: CircleDashed, words: 'No result', colour: 'text-faint' };
const GATE_LOOKS: Record<GateResult['status'], Look> = {
  passed: { icon: Check, words: GATE_WORDS.passed, colour: 'text-proven' },
  failed: { icon: X, words: GATE_WORDS.failed, colour: 'text-need' },
  could_not_run: { icon: CircleSlash, words: GATE_WORDS.could_not_run, colour: 'text-watch' },
};
const VERDICT_LOOKS: Record<Verdict['status'], Look> = {
  approved: { icon: Check, words: VERDICT_WORDS.approved, colour: 'text-proven' },
  vetoed: { icon: X, words: VERDICT_WORDS.vetoed, colour: 'text-need' },
  broken: { icon: CircleSlash, words: VERDICT_WORDS.broken, colour: 'text-watch' },
};

type RowProps = { name: string; look: Look; aside?: string; children?: ReactNode };

function Row({ name, look: { icon: Icon, words, colour }, aside, children }: RowProps): ReactNode {
  return (
    <li aria-label={name} className="flex gap-2.5 px-4 py-3">
      <Icon className={clsx('mt-0.5', colour)} />
      <div className="flex min-w-0 flex-1 flex-col gap-1.5">
        <p className="flex flex-wrap items-baseline gap-x-2">
          <span className="wrap-anywhere font-medium">{name}</span> <span className={colour}>{words}</span>{' '}
          {aside && <span className="ml-auto text-faint text-xs">{aside}</span>}
        </p>
        {children}
      </div>
    </li>
  );
}

/** A result that the contract asks for and that is missing is shown as such, and never left out. */
const missing = (named: string[], results: { name: string }[]): ReactNode =>
  named
    .filter((name) => !results.some((result) => result.name === name))
    .map((name) => <Row key={name} name={name} look={NO_RESULT} />);

function GateRow({ gate }: { gate: GateResult }): ReactNode {
  const { name, command, status, exitCode, detail, outputDigest, durationMs, redOnBase, output } = gate;
  const aside = [exitCode !== null && `exit ${exitCode}`, describeGateTime(durationMs)].filter(Boolean).join(' · ');
  return (
    <Row name={name} look={GATE_LOOKS[status]} aside={aside}>
      <p className="flex flex-wrap items-baseline justify-between gap-x-4 gap-y-1 font-mono text-xs">
        <code className="wrap-anywhere text-soft">{command}</code>
        <span title={`SHA-256 of its output: ${outputDigest}`} className="text-faint">
          sha256:{outputDigest.slice(0, 12)}
        </span>
      </p>
      {detail && (
        <p className="text-soft">
          <Sentence text={detail} />
        </p>
      )}
      {redOnBase && <p className="text-watch">Red on its base too: it failed before this card changed anything.</p>}
      {output?.trim() && <Output label="The end of its output" text={output.trimEnd()} />}
    </Row>
  );
}

type GatesProps = { named: string[]; gates: GateResult[]; about: ReactNode; children: ReactNode };

export function Gates({ named, gates, about, children }: GatesProps): ReactNode {
  if (named.length + gates.length === 0) return null;
  return (
    <Section level={3} title="Gates" about={about}>
      <ul className={ROWS}>
        {gates.map((gate) => (
          <GateRow key={gate.name} gate={gate} />
        ))}
        {missing(named, gates)}
      </ul>
      {children}
    </Section>
  );
}

type VerdictsProps = { project: { name: string }; named: string[]; verdicts: Verdict[] };

export function Verdicts({ project, named, verdicts }: VerdictsProps): ReactNode {
  if (named.length + verdicts.length === 0) return null;
  return (
    <Section
      level={3}
      title="Reviews"
      about="Another model family, or a procedure, reads work whose gates pass, and can only veto it."
    >
      <ul className={ROWS}>
        {verdicts.map(({ name, agent, status, reason, procedure }) => (
          <Row key={name} name={name} look={VERDICT_LOOKS[status]} aside={AGENT_WORDS[agent]}>
            {reason && <PlainText text={reason} />}
            {procedure && (
              <Link href={cardPath(project, procedure.taskId)} prefetch={false} className="self-start text-accent-ink">
                The run of {procedure.name} that gave it
              </Link>
            )}
          </Row>
        ))}
        {missing(named, verdicts)}
      </ul>
    </Section>
  );
}

export function Paths({ paths }: { paths: string[] }): ReactNode {
  return (
    <p className="flex flex-wrap gap-1">
      {paths.map((path) => (
        <Code key={path}>
          <Visible text={path} />
        </Code>
      ))}
      {paths.length === GOVERN_LIMITS.namedPaths && <span className="text-faint">and perhaps more</span>}
    </p>
  );
}

export function Violations({ violations }: { violations: Violation[] }): ReactNode {
  if (violations.length === 0) return null;
  return (
    <Section level={3} title="Violations">
      <ul className={ROWS}>
        {violations.map(({ kind, paths }) => (
          <Row key={kind} name={VIOLATION_TITLES[kind]} look={{ icon: ShieldAlert, words: '', colour: 'text-need' }}>
            <Paths paths={paths} />
          </Row>
        ))}
      </ul>
    </Section>
  );
}
