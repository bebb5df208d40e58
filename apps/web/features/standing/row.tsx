import { nameOfDuty } from '@steward/core';
import type { DutyView } from '@steward/protocol';
import { useMutation } from '@tanstack/react-query';
import { clsx } from 'clsx';
import { CornerDownRight, GitBranch, Play } from 'lucide-react';
import Link from 'next/link';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { ERROR_IN_FORM } from '../../api/cache.ts';
import { api } from '../../api/client.ts';
import { cardPath, QueryLink } from '../../ui/address.tsx';
import { Button } from '../../ui/button.tsx';
import { Chip } from '../../ui/chip.tsx';
import { FormError } from '../../ui/form.tsx';
import { Sentence } from '../../ui/text.tsx';
import { Time } from '../../ui/time.tsx';
import { Incident } from '../card/incidents.tsx';
import { CardName } from '../card/marks.tsx';
import { RunnerLink } from '../runners/marks.tsx';
import { KINDS } from './kinds.ts';
import { Retarget } from './retarget.tsx';

function valueOfFact(fact: DutyView['facts'][number]): ReactNode {
  if ('time' in fact) return <Time at={fact.time} />;
  if ('text' in fact) return fact.text;
  return (
    <code title={fact.commit} className="font-mono">
      {fact.commit.slice(0, 7)}
    </code>
  );
}

function Fact({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    <div className="flex min-w-0 items-baseline gap-1.5">
      <dt className="shrink-0 text-faint">{label}</dt>
      <dd className="wrap-anywhere min-w-0 text-soft">{children}</dd>
    </div>
  );
}

function Facts({
  duty: { facts, task, project, runner },
  showsRunner,
}: Pick<RowProps, 'duty' | 'showsRunner'>): ReactNode {
  const namesRunner = showsRunner || !runner.connected;
  if (facts.length === 0 && !task && !namesRunner) return null;
  return (
    <dl className="flex flex-wrap gap-x-4 gap-y-2 text-xs">
      {facts.map((fact) => (
        <Fact key={fact.label} label={fact.label}>
          {valueOfFact(fact)}
        </Fact>
      ))}
      {namesRunner && (
        <Fact label="Runner">
          <RunnerLink runner={runner} />
        </Fact>
      )}
      {task && (
        <Fact label="Card">
          <Link
            href={cardPath(project, task.id)}
            prefetch={false}
            className="line-clamp-1 text-accent-ink hover:underline"
          >
            <CardName card={task} />
          </Link>
        </Fact>
      )}
    </dl>
  );
}

type RowProps = { duty: DutyView; current: boolean; mayOperate: boolean; showsRunner: boolean };

export function DutyRow({ duty, current, mayOperate, showsRunner }: RowProps): ReactNode {
  const { id, kind, name, project, runner, chip, purpose, line, incident } = duty;
  const { icon: Icon } = KINDS[kind];
  const row = useRef<HTMLLIElement>(null);
  const [answer, setAnswer] = useState<{ line: string; at: string } | null>(null);
  const hear = (said: string): void => setAnswer({ line: said, at: new Date().toISOString() });
  const [retargeting, setRetargeting] = useState(false);
  const run = useMutation(
    api.duties.run.mutationOptions({
      meta: ERROR_IN_FORM,
      onMutate: () => setAnswer(null),
      onSuccess: (outcome) => hear(outcome.line),
    }),
  );
  useEffect(() => {
    if (current) row.current?.scrollIntoView({ block: 'nearest' });
  }, [current]);

  return (
    <li
      ref={row}
      aria-label={nameOfDuty(duty)}
      aria-current={current || undefined}
      className={clsx(
        'relative grid scroll-my-12 grid-cols-[auto_minmax(0,1fr)] gap-x-3 gap-y-2 px-3 py-3 before:absolute before:inset-y-0 before:left-0 before:w-0.5 sm:grid-cols-[auto_minmax(0,1fr)_auto] sm:px-4',
        current && 'before:bg-accent-ink',
      )}
    >
      <Icon className={clsx('mt-0.5', chip.tone === 'needs_you' ? 'text-need' : 'text-faint')} />
      <div className="flex flex-col gap-2">
        <div className="flex flex-col gap-0.5">
          <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
            <h3 className="wrap-anywhere min-w-0 font-medium">
              <QueryLink change={{ duty: id }} className="hover:underline">
                {name}
              </QueryLink>
            </h3>
            <Chip {...chip} />
          </div>
          <p className="text-soft">
            <Sentence text={purpose} />
          </p>
          {line && (
            <p>
              <Sentence text={line} />
            </p>
          )}
        </div>
        <Facts duty={duty} showsRunner={showsRunner} />
      </div>
      {mayOperate && (
        <div className="flex items-start gap-2 max-sm:col-start-2">
          {kind === 'target' && (
            <Button size="small" icon={GitBranch} disabled={!runner.connected} onClick={() => setRetargeting(true)}>
              Retarget
            </Button>
          )}
          <Button
            size="small"
            icon={Play}
            busy={run.isPending}
            disabled={!runner.connected}
            onClick={() => run.mutate({ project: project.id, name: id })}
          >
            Run now
          </Button>
        </div>
      )}
      {/* It is there while empty, so that a screen reader hears the answer arrive. */}
      <div role="status" className="col-start-2 -col-end-1 empty:absolute">
        {(answer || run.isPending) && (
          <p className="flex gap-2 rounded-md bg-hover px-2.5 py-1.5">
            <CornerDownRight className="mt-0.5 text-faint" />
            <Sentence text={answer?.line ?? `Asking ${runner.name}…`} />
            {answer && (
              <span aria-hidden className="mt-0.5 ml-auto text-faint text-xs">
                <Time at={answer.at} />
              </span>
            )}
          </p>
        )}
      </div>
      {run.error && (
        <div className="col-start-2 -col-end-1">
          <FormError error={run.error} />
        </div>
      )}
      {incident && (
        <ul aria-label="Incident" className="col-span-full mt-1 rounded-md border sm:col-start-2">
          <Incident incident={incident} />
        </ul>
      )}
      {retargeting && (
        <Retarget
          target={duty}
          onAnswer={(said) => {
            run.reset();
            hear(said);
          }}
          onClose={() => setRetargeting(false)}
        />
      )}
    </li>
  );
}
