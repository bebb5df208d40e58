import type { DigestView, ProjectView } from '@steward/protocol';
import { useQuery } from '@tanstack/react-query';
import Link from 'next/link';
import { useSearchParams } from 'next/navigation';
import type { ReactNode } from 'react';
import { api } from '../../api/client.ts';
import { boardPath, cardPath, changeQuery, fleetPath } from '../../ui/address.tsx';
import { ROWS, Section } from '../../ui/section.tsx';
import { Segments } from '../../ui/segments.tsx';
import { Loaded } from '../../ui/states.tsx';
import { Sentence } from '../../ui/text.tsx';
import { describePeriod } from '../../ui/time.tsx';
import { CardName } from '../card/marks.tsx';
import { describeSpend, describeTokens } from './spend.ts';

type Line = DigestView['done'][number] | DigestView['stuck'][number];

const STATUS_CLASS = { open: 'text-watch', escalated: 'text-need', resolved: 'text-soft' };

function Part({ name, children }: { name: string; children: ReactNode }): ReactNode {
  return (
    <div className="flex gap-x-4 gap-y-1 px-4 py-2.5 max-sm:flex-col">
      <h4 className="w-28 shrink-0 font-medium text-faint">{name}</h4>
      <div className="min-w-0 flex-1">{children}</div>
    </div>
  );
}

function Lines({ name, lines, digest }: { name: string; lines: Line[]; digest: DigestView }): ReactNode {
  return (
    <Part name={name}>
      {lines.length === 0 ? (
        <p className="text-faint">Nothing</p>
      ) : (
        <ul aria-label={name} className="-my-0.5">
          {lines.map((line) => (
            <li key={'incidentId' in line ? line.incidentId : `${line.taskId ?? line.sessionId} ${line.at}`}>
              <Link
                href={line.taskId ? cardPath(digest.project, line.taskId) : fleetPath(line.sessionId)}
                prefetch={false}
                className="-mx-1.5 block rounded-md px-1.5 py-0.5 hover:bg-hover"
              >
                <span className="wrap-anywhere line-clamp-3">
                  <span className="font-medium">
                    <CardName card={line} />
                  </span>
                  <span className={STATUS_CLASS['status' in line ? line.status : 'resolved']}>
                    {' '}
                    · <Sentence text={line.text} />
                  </span>
                </span>
              </Link>
            </li>
          ))}
        </ul>
      )}
    </Part>
  );
}

function DigestParts({ digest }: { digest: DigestView }): ReactNode {
  const { done, stuck, waiting, spend } = digest;
  if (done.length + stuck.length + waiting.length + spend.totalTokens === 0) {
    return <p className="px-4 py-2.5 text-faint">A quiet day: nothing done, stuck, waiting or spent.</p>;
  }
  return (
    <>
      <Lines name="Done" lines={done} digest={digest} />
      <Lines name="Stuck and why" lines={stuck} digest={digest} />
      <Lines name="Waiting on you" lines={waiting} digest={digest} />
      <Part name="Spend">
        <p title={`${spend.totalTokens.toLocaleString('en')} tokens`}>{describeSpend(spend)}</p>
        {spend.models.map(({ model, tokens }) => (
          <p key={model} className="wrap-anywhere mt-0.5 text-faint text-xs">
            {model} · {describeTokens(Object.values(tokens).reduce((sum, count) => sum + count, 0))}
          </p>
        ))}
      </Part>
    </>
  );
}

type DigestProps = { project: ProjectView; latest: DigestView | undefined; soFar: boolean };

function Digest({ project, latest, soFar }: DigestProps): ReactNode {
  const { enabled } = project.settings;
  const input = { project: project.id, preview: true };
  const preview = useQuery(api.digests.get.queryOptions({ input, enabled: soFar && enabled }));
  const digest = soFar ? preview.data : latest;

  return (
    <article aria-label={`Digest of ${project.name}`} className={ROWS}>
      <div className="flex flex-wrap items-baseline justify-between gap-x-4 px-4 py-2.5">
        <h3 className="wrap-anywhere font-semibold">
          <Link href={boardPath(project)} className="hover:underline">
            {project.name}
          </Link>
        </h3>
        {enabled && digest && (
          <p className="text-faint text-xs">
            {digest.preview && !soFar && 'No digest yet, so this is today’s · '}
            {describePeriod(digest.from, digest.to)}
          </p>
        )}
      </div>
      {!enabled && <p className="px-4 py-2.5 text-faint">Steward is switched off here, so there is no digest.</p>}
      {enabled && !soFar && latest && <DigestParts digest={latest} />}
      {enabled && soFar && (
        <Loaded query={preview} what="the day so far">
          {(data) => <DigestParts digest={data} />}
        </Loaded>
      )}
    </article>
  );
}

export function Digests({ projects, latest }: { projects: ProjectView[]; latest: DigestView[] }): ReactNode {
  const soFar = useSearchParams().get('digest') === 'today';
  const choice = (
    <Segments
      label="Period"
      off="Latest digest"
      on="Day so far"
      value={soFar}
      onValue={(today) => changeQuery({ digest: today ? 'today' : null }, 'replaceState')}
    />
  );
  return (
    <Section title="Digest" aside={choice}>
      {projects.map((project) => (
        <Digest
          key={project.id}
          project={project}
          latest={latest.find((digest) => digest.project.id === project.id)}
          soFar={soFar}
        />
      ))}
    </Section>
  );
}
