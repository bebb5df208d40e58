import type { InboxItem } from '@steward/protocol';
import { clsx } from 'clsx';
import {
  Check,
  LoaderCircle,
  type LucideIcon,
  Server,
  SquareTerminal,
  TriangleAlert,
  Wallet,
  Workflow,
} from 'lucide-react';
import { useRouter } from 'next/navigation';
import type { ReactNode } from 'react';
import { boardPath, changeQuery, fleetPath, runnersPath, standingPath, withQuery } from '../../ui/address.tsx';
import { Chip } from '../../ui/chip.tsx';
import { Copyable } from '../../ui/copyable.tsx';
import { Markdown } from '../../ui/markdown.tsx';
import { capitalized, counted, Sentence } from '../../ui/text.tsx';
import { Resets } from '../../ui/time.tsx';
import { PermissionPrompt } from '../approval/prompt.tsx';
import { CardName, ColumnIcon, Pending, WhereAndWhen } from '../card/marks.tsx';
import { PullRequestLine } from '../card/pull-request.tsx';
import { attachCommand } from '../fleet/sessions.ts';
import { StandingIcon } from '../standing/kinds.ts';
import { ActionButtons, KeyButton } from './action-buttons.tsx';
import { nameOf } from './actions.ts';
import { BUTTONS, CardActions } from './card-actions.tsx';
import type { Row } from './rows.ts';
import { type Deed, deedOf } from './use-handling.ts';

export const rowId = (item: InboxItem): string => `wait-${item.key.replace(/\s/g, '-')}`;

function Mark({ item }: { item: InboxItem }): ReactNode {
  if (item.type === 'card') return <ColumnIcon column={item.card.column} />;
  const isRun = item.type === 'session' && item.session.type === 'run';
  const icons: Record<typeof item.type, LucideIcon> = {
    session: isRun ? Workflow : SquareTerminal,
    budget: Wallet,
    runner: Server,
    duty: StandingIcon,
    hindrance: TriangleAlert,
  };
  const Icon = icons[item.type];
  return <Icon className="text-need" />;
}

function Reason({ item }: { item: InboxItem }): ReactNode {
  // A question, a summary or a brief is somebody's own text. Any other is one of Steward's sentences.
  if (item.type === 'card' && (item.asked || item.text !== item.card.need?.text)) return <Markdown text={item.text} />;
  const incident = item.type === 'hindrance' ? null : item.incident;
  return (
    <p className="text-soft">
      <Sentence text={capitalized(item.text)} />
      {incident?.note && <span className="wrap-anywhere"> · {incident.note}</span>}
      {incident?.resetsAt && ' · '}
      {incident?.resetsAt && <Resets at={incident.resetsAt} />}
      {item.type === 'hindrance' && ` ${counted(item.cards, 'card')} ${item.cards === 1 ? 'waits' : 'wait'} for it.`}
    </p>
  );
}

/** Where an item that is no card is seen to. */
function placeOf(item: InboxItem): { label: string; path: string } | null {
  if (item.type === 'session') return { label: 'Open on Fleet', path: fleetPath(item.session.id) };
  if (item.type === 'hindrance') return { label: 'Open the board', path: boardPath(item.project) };
  if (item.type === 'runner') return { label: 'Open on Runners', path: runnersPath(item.incident.hostId) };
  if (item.type === 'duty')
    return { label: 'Open in Standing work', path: standingPath(item.project, item.incident.dutyId) };
  if (item.type === 'card') return null;
  return { label: 'Open Spend', path: `/spend${withQuery('', { project: item.project.name })}` };
}

type InboxRowProps = Row & {
  current: boolean;
  /** Its keys are live: it is current, and nothing is selected. */
  hot: boolean;
  /** Null when there is nothing to do with it. */
  selected: boolean | null;
  doing: string | undefined;
  /** Its card's sheet is open, and has the same boxes and buttons. */
  covered: boolean;
  onEnter: () => void;
  onSelect: () => void;
  onDeed: (deed: Deed) => void;
  /** Its permission prompt is being answered. */
  onAnswer: () => void;
};

export function InboxRow(props: InboxRowProps): ReactNode {
  const { item, gone, current, hot, selected, doing, covered, onEnter, onSelect, onDeed, onAnswer } = props;
  const router = useRouter();
  const card = item.type === 'card' ? item.card : null;
  const session = item.type === 'session' ? item.session : null;
  const chip = (card ?? session)?.chip;
  const over = gone || doing !== undefined;
  const place = placeOf(item);
  const open = (): void => (place ? router.push(place.path) : changeQuery({ card: card?.id ?? null }));
  const buttons = (
    <>
      {!over && <ActionButtons items={[item]} hot={hot} onAct={(name) => onDeed(deedOf(name))} />}
      {!over && card?.pausedTree && (
        <KeyButton shortcut="v" hot={current} onClick={() => changeQuery({ card: card.id, tab: 'diff' })}>
          Diff
        </KeyButton>
      )}
      {!doing && (
        <KeyButton shortcut="o" hot={current} look={place ? 'plain' : 'quiet'} onClick={open}>
          {place?.label ?? 'Open'}
        </KeyButton>
      )}
    </>
  );

  return (
    <li
      id={rowId(item)}
      tabIndex={-1}
      aria-label={nameOf(item)}
      aria-current={current || undefined}
      onFocus={onEnter}
      onKeyDown={(event) =>
        event.key === 'Enter' &&
        event.target === event.currentTarget &&
        !event.repeat &&
        !event.ctrlKey &&
        !event.metaKey &&
        open()
      }
      className={clsx(
        'relative flex scroll-my-24 gap-3 px-3 py-3 outline-none before:absolute before:inset-y-0 before:left-0 before:w-0.5 sm:px-4',
        current && 'before:bg-accent-ink',
        selected ? 'bg-accent/5' : current && 'bg-sunken',
      )}
    >
      <span className="flex h-5 w-4 shrink-0 items-center">
        {over && (gone ? <Check className="text-faint" /> : <LoaderCircle className="animate-spin text-faint" />)}
        {!over && selected === null && <Mark item={item} />}
        {!over && selected !== null && (
          <label className="-m-3 flex cursor-pointer p-3">
            <input
              type="checkbox"
              aria-label={`Select ${nameOf(item)}`}
              className="size-4 cursor-pointer"
              checked={selected}
              onChange={onSelect}
            />
          </label>
        )}
      </span>
      <div className="flex min-w-0 flex-1 flex-col gap-2">
        <div className="flex gap-x-4 gap-y-1 max-sm:flex-col">
          <h3 className={clsx('wrap-anywhere min-w-0 flex-1 font-medium', over && 'text-faint')}>
            {session && <span className="font-normal text-faint">{capitalized(session.type)} </span>}
            {card ? <CardName card={card} /> : nameOf(item)}
          </h3>
          <p className="flex min-h-5 flex-wrap items-center gap-x-3 gap-y-1 self-start text-faint text-xs">
            {!over && chip && <Chip {...chip} text={chip.text.replace(' · needs you', '')} />}
            {!over && card?.pending && <Pending verb={card.pending} />}
            <WhereAndWhen project={item.type === 'runner' ? null : item.project} at={item.since} />
          </p>
        </div>
        {over ? (
          <p role="status" className="text-soft">
            {doing ? `${doing}…` : 'This wait is over. Anything that you typed is kept on its card.'}
          </p>
        ) : (
          <>
            <Reason item={item} />
            {card && <PullRequestLine card={card} />}
            {card?.refusal && <p className="wrap-anywhere text-need">Refused: {card.refusal}</p>}
            {card && !covered && <PermissionPrompt card={card} shortcuts={hot} onAnswer={onAnswer} />}
            {session?.pane && !session.endedAt && (
              <Copyable label="Attach command" text={attachCommand(session.pane)} />
            )}
          </>
        )}
        {item.type === 'card' && !covered ? (
          <CardActions item={item} hot={hot} over={over} onDeed={onDeed}>
            {buttons}
          </CardActions>
        ) : (
          <div className={BUTTONS}>{buttons}</div>
        )}
      </div>
    </li>
  );
}
