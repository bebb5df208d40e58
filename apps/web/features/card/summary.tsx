import { AGENT_WORDS, describeSpend, isProfile, type Settings } from '@steward/core';
import type { CardDetail } from '@steward/protocol';
import { Ban } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { Banner } from '../../ui/banner.tsx';
import { Chip } from '../../ui/chip.tsx';
import { ModalTitle } from '../../ui/dialog.tsx';
import { Markdown } from '../../ui/markdown.tsx';
import { Facts, Section } from '../../ui/section.tsx';
import { Code, Sentence } from '../../ui/text.tsx';
import { Time } from '../../ui/time.tsx';
import { PermissionPrompt } from '../approval/prompt.tsx';
import { RunnerLink, Unwatched } from '../runners/marks.tsx';
import { MODE_WORDS } from '../settings/words.tsx';
import { ProcedureInputs } from '../standing/inputs.tsx';
import { FiledBy } from '../standing/marks.tsx';
import { Incidents } from './incidents.tsx';
import { CardIssue } from './issue.tsx';
import { ColumnIcon, Pending } from './marks.tsx';
import { MoveCard, TaskRemoteTrouble } from './move.tsx';
import { AttachCommand, Need } from './need.tsx';
import { Notes } from './notes.tsx';
import { PullRequest } from './pull-request.tsx';
import { Reply } from './reply.tsx';
import { PAGE } from './tabs.tsx';
import { Verbs } from './verbs.tsx';
import { COLUMN_WORDS } from './words.ts';

/** Framed, so that its headings do not pass for the sheet's own. */
function Written({ text }: { text: string }): ReactNode {
  return (
    <div className="rounded-lg border px-4 py-3">
      <Markdown text={text} />
    </div>
  );
}

function describeWorktree({ worktree }: CardDetail): ReactNode {
  if (!worktree || worktree.state === 'none') return null;
  if (worktree.state === 'removed') return 'Removed';
  return (
    <>
      <Code>{worktree.path}</Code>
      {worktree.state === 'kept' && <p className="mt-1 text-soft">Kept: it holds the only copy of some work.</p>}
      {worktree.state === 'adopted' && (
        <p className="mt-1 text-soft">This is your own folder. Steward never removes it or pushes from it.</p>
      )}
    </>
  );
}

function Details({ card }: { card: CardDetail }): ReactNode {
  const attachable = card.status === 'waiting' || card.status === 'running';
  const activity = (
    <Link href={`/activity?card=${card.id}`} className="text-accent-ink">
      This card’s activity
    </Link>
  );
  const agent = card.agent ?? card.rounds.at(-1)?.agent;
  return (
    <Section level={3} title="Details" aside={activity}>
      <Facts
        facts={{
          Landed: card.rounds.at(-1)?.candidate?.publication === 'landed' && card.proof?.candidate && (
            <Code>{card.proof.candidate}</Code>
          ),
          Branch: card.branch && card.procedure?.access !== 'read-only' && <Code>{card.branch}</Code>,
          Base: card.base && <Code>{`${card.base.branch} @ ${card.base.commit.slice(0, 7)}`}</Code>,
          [card.worktree?.state === 'adopted' ? 'Folder' : 'Worktree']: describeWorktree(card),
          Runner: card.runner ? (
            <RunnerLink runner={card.runner} />
          ) : (
            card.chosenRunner && `${card.chosenRunner.name} (chosen)`
          ),
          'Result goes to': card.owner && (
            <>
              Conversation <Code>{card.owner}</Code>
            </>
          ),
          Priority: String(card.priority),
          Agent: agent && AGENT_WORDS[agent],
          [isProfile(card.model) ? 'Profile' : 'Model']: card.model,
          'Permission mode': card.permissionMode && MODE_WORDS[card.permissionMode],
          Spend: card.spend.totalTokens > 0 && describeSpend(card.spend),
          Created: <Time at={card.createdAt} />,
        }}
      />
      {attachable && <AttachCommand card={card} />}
    </Section>
  );
}

type SummaryProps = { card: CardDetail; settings: Settings; onEdit: () => void; onGone: () => void };

export function Summary({ card, settings, onEdit, onGone }: SummaryProps): ReactNode {
  const inTrouble = card.incidents.some(({ status }) => status !== 'resolved');
  const isDraft = card.status === 'draft';
  const outcome = card.column === 'done' && card.rounds.at(-1)?.candidate;
  const steward = (!isDraft || card.issue || (card.forge && card.verbs.length > 0)) && (
    <Section level={3} title="Steward">
      {!isDraft && <Incidents incidents={card.incidents} watched={settings.enabled} />}
      <CardIssue card={card} createsOne={settings.publish === 'pull_request'} />
    </Section>
  );
  return (
    <div className={PAGE}>
      <div className="flex flex-col gap-4">
        <div>
          <ModalTitle className="wrap-anywhere font-semibold text-xl">{card.title}</ModalTitle>
          <p role="status" className="mt-2 flex flex-wrap items-center gap-2">
            <span className="flex items-center gap-1.5 font-medium text-soft">
              <ColumnIcon column={card.column} /> {COLUMN_WORDS[card.column]}
            </span>
            {card.chip && <Chip {...card.chip} />}
            {card.pending && <Pending verb={card.pending} />}
            <FiledBy card={card} />
          </p>
        </div>
        {card.refusal && (
          <Banner inset tone="needs_you" icon={Ban}>
            <Sentence text={`Refused: ${card.refusal}`} />
          </Banner>
        )}
        {card.status === 'done' && card.closingNote && <p className="wrap-anywhere text-soft">{card.closingNote}</p>}
        <Unwatched of={card} />
        <TaskRemoteTrouble card={card} />
        <Need card={card} />
        <PermissionPrompt card={card} />
        <Reply card={card} verb="answer" />
        <PullRequest card={card} />
        <Verbs card={card} onEdit={onEdit} onGone={onGone} />
        <Reply card={card} verb="feedback" />
      </div>
      {inTrouble && steward}
      {outcome && (
        <Section
          level={3}
          title={card.procedure?.findings && card.procedure.access === 'read-only' ? 'Findings' : 'The agent’s summary'}
        >
          <Written text={outcome.summary} />
        </Section>
      )}
      <ProcedureInputs card={card} />
      <Section level={3} title="Brief">
        {card.brief.trim() ? (
          <Written text={card.brief} />
        ) : (
          <p className="text-faint">
            {card.worktree?.state === 'adopted'
              ? 'None. The session was given its work by hand.'
              : 'None. The agent gets only the title.'}
          </p>
        )}
      </Section>
      {card.agentBrief && (
        <Section
          level={3}
          title="As the agent revised it"
          about={
            <>
              In round {card.agentBrief.round}, <Time at={card.agentBrief.at} />. Its work is judged by the brief above.
            </>
          }
        >
          <Written text={card.agentBrief.text} />
        </Section>
      )}
      <Notes card={card} />
      {!inTrouble && steward}
      <Details card={card} />
      <MoveCard card={card} />
    </div>
  );
}
