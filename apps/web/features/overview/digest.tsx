import {
  AWAY_TITLE,
  DIGEST_SECTIONS,
  describeLabelledCost,
  describeReceipt,
  describeSpend,
  describeTokens,
  describeWindow,
  digestLinePath,
  digestPath,
  hasLines,
  QUIET_DIGEST,
  STANDING_TITLE,
  standingLines,
} from '@steward/core';
import type { DigestView } from '@steward/protocol';
import { Sparkles } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { boardPath, standingPath } from '../../ui/address.tsx';
import { ROWS } from '../../ui/section.tsx';
import { Sentence } from '../../ui/text.tsx';
import { CardName } from '../card/marks.tsx';

type Line = DigestView['done'][number] | DigestView['stuck'][number];

const STATUS_CLASS = { open: 'text-watch', escalated: 'text-need', resolved: 'text-soft' };
const TONE_TEXT = { steward: 'text-watch', needs_you: 'text-need', proven: 'text-soft', neutral: 'text-soft' };

function Part({ name, children }: { name: string; children: ReactNode }): ReactNode {
  return (
    <div className="flex gap-x-4 gap-y-1 px-4 py-2.5 max-sm:flex-col">
      <h4 className="w-28 shrink-0 font-medium text-faint">{name}</h4>
      <div className="min-w-0 flex-1">{children}</div>
    </div>
  );
}

type EntryProps = { href: string; title: ReactNode; text: string; colour: string };

function Entry({ href, title, text, colour }: EntryProps): ReactNode {
  return (
    <li>
      <Link href={href} prefetch={false} className="-mx-1.5 block rounded-md px-1.5 py-0.5 hover:bg-hover">
        <span className="wrap-anywhere line-clamp-3">
          <span className="font-medium">{title}</span>
          <span className={colour}>
            {' '}
            · <Sentence text={text} />
          </span>
        </span>
      </Link>
    </li>
  );
}

function Duties({ digest }: { digest: DigestView }): ReactNode {
  const lines = standingLines(digest);
  if (lines.length === 0) return null;
  return (
    <Part name={STANDING_TITLE}>
      <ul aria-label={STANDING_TITLE} className="-my-0.5">
        {lines.map(({ dutyId, title, text, tone }) => (
          <Entry
            key={dutyId ?? title}
            href={standingPath(digest.project, dutyId)}
            title={title}
            text={text}
            colour={TONE_TEXT[tone]}
          />
        ))}
      </ul>
    </Part>
  );
}

type LinesProps = { name: string; lines: Line[]; more: number; project: DigestView['project'] };

function Lines({ name, lines, more, project }: LinesProps): ReactNode {
  return (
    <Part name={name}>
      {lines.length === 0 ? (
        <p className="text-faint">Nothing</p>
      ) : (
        <ul aria-label={name} className="-my-0.5">
          {lines.map((line) => (
            <Entry
              key={
                'incidentId' in line ? line.incidentId : `${line.taskId ?? line.sessionId ?? line.dutyId} ${line.at}`
              }
              href={digestLinePath(project, line)}
              title={<CardName card={line} />}
              text={line.text}
              colour={STATUS_CLASS['status' in line ? line.status : 'resolved']}
            />
          ))}
        </ul>
      )}
      {more > 0 && (
        <Link
          href={`/activity?${new URLSearchParams({ project: project.name })}`}
          className="mt-1 block text-accent-ink"
        >
          and {more} more
        </Link>
      )}
    </Part>
  );
}

export function DigestParts({ digest }: { digest: DigestView }): ReactNode {
  const { project, summary, spend, more, receipt } = digest;
  return (
    <>
      {summary && (
        <p title="Written by a small model, from the lines below" className="flex gap-2.5 px-4 py-3 text-base">
          <Sparkles role="img" aria-label="Summary by a small model" className="mt-0.5 text-faint" />
          <span className="wrap-anywhere min-w-0">{summary}</span>
        </p>
      )}
      {hasLines(digest) ? (
        DIGEST_SECTIONS.map(([key, name]) => (
          <Lines key={key} name={name} lines={digest[key]} more={more[key]} project={project} />
        ))
      ) : (
        <p className="px-4 py-2.5 text-faint">{QUIET_DIGEST}</p>
      )}
      <Duties digest={digest} />
      <Part name="Spend">
        <p title={`${spend.totalTokens.toLocaleString('en')} tokens`}>{describeSpend(spend)}</p>
        {spend.models.map((model) => (
          <p key={model.model} className="wrap-anywhere mt-0.5 text-faint text-xs">
            {model.model} · {describeLabelledCost(model)} · {describeTokens(model.totalTokens)}
          </p>
        ))}
      </Part>
      <Part name="Receipt">
        <p className={`wrap-anywhere ${receipt.unwatched.length > 0 ? '' : 'text-soft'}`}>{describeReceipt(receipt)}</p>
      </Part>
    </>
  );
}

type FrameProps = { project: DigestView['project']; digest?: DigestView; note?: string; children: ReactNode };

export function DigestFrame({ project, digest, note, children }: FrameProps): ReactNode {
  const period = digest && describeWindow(digest, digest.zone);
  return (
    <article aria-label={`Digest of ${project.name}`} className={ROWS}>
      <div className="flex flex-wrap items-baseline justify-between gap-x-4 px-4 py-2.5">
        <h3 className="wrap-anywhere font-semibold">
          {digest?.kind === 'away' && `${AWAY_TITLE} · `}
          <Link href={boardPath(project)} className="hover:underline">
            {project.name}
          </Link>
        </h3>
        <p title={digest?.zone} className="text-faint text-xs">
          {note && `${note} · `}
          {digest?.id ? (
            <Link href={digestPath(digest.id)} prefetch={false} className="hover:text-ink hover:underline">
              {period}
            </Link>
          ) : (
            period
          )}
        </p>
      </div>
      {children}
    </article>
  );
}

export function Digest({ digest }: { digest: DigestView }): ReactNode {
  return (
    <DigestFrame project={digest.project} digest={digest}>
      <DigestParts digest={digest} />
    </DigestFrame>
  );
}
