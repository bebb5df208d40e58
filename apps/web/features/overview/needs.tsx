/** The few that have waited longest. The rest, and every action, are in the inbox. */
import type { InboxItem } from '@steward/protocol';
import { ArrowRight, Server, SquareTerminal, TriangleAlert, Workflow } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { boardPath, cardPath, fleetPath, runnersPath, standingPath } from '../../ui/address.tsx';
import { Chip } from '../../ui/chip.tsx';
import { ROWS } from '../../ui/section.tsx';
import { capitalized, Sentence } from '../../ui/text.tsx';
import { CardName, ColumnIcon, WhereAndWhen } from '../card/marks.tsx';
import { nameOf } from '../inbox/actions.ts';
import { INBOX_PATH } from '../inbox/use-inbox.ts';
import { BudgetNeed } from '../spend/needs.tsx';
import { StandingIcon } from '../standing/kinds.ts';

const SHOWN = 3;
const ROW = 'flex gap-3 px-4 py-2.5 -outline-offset-2 hover:bg-hover [&>svg]:mt-0.5';

type Subject = { href: string; icon: ReactNode; name: ReactNode; chip?: Parameters<typeof Chip>[0] | null };

function subjectOf(item: Exclude<InboxItem, { type: 'budget' }>): Subject {
  const { project } = item;
  if (item.type === 'card') {
    const { card } = item;
    const icon = <ColumnIcon column={card.column} />;
    return { href: cardPath(project, card.id), icon, name: <CardName card={card} />, chip: card.chip };
  }
  if (item.type === 'hindrance') {
    const icon = <TriangleAlert className="text-need" />;
    return { href: boardPath(project), icon, name: `Cards cannot start in ${project.name}` };
  }
  if (item.type === 'runner') {
    return { href: runnersPath(item.incident.hostId), icon: <Server className="text-need" />, name: nameOf(item) };
  }
  if (item.type === 'duty') {
    return {
      href: standingPath(project, item.incident.dutyId),
      icon: <StandingIcon className="text-need" />,
      name: nameOf(item),
    };
  }
  const { id, type, name, chip } = item.session;
  const Icon = type === 'run' ? Workflow : SquareTerminal;
  const title = (
    <>
      <span className="font-normal text-faint">{capitalized(type)}</span> {name}
    </>
  );
  return { href: fleetPath(id), icon: <Icon className="text-need" />, name: title, chip };
}

function Need({ item }: { item: InboxItem }): ReactNode {
  if (item.type === 'budget') return <BudgetNeed incident={item.incident} className={ROW} />;
  const { href, icon, name, chip } = subjectOf(item);
  return (
    <li>
      <Link href={href} prefetch={false} className={ROW}>
        {icon}
        <div className="flex min-w-0 flex-1 gap-x-4 gap-y-1.5 max-sm:flex-col">
          <div className="min-w-0 flex-1">
            <p className="truncate font-medium">{name}</p>
            <p className={`text-soft ${item.type === 'hindrance' ? '' : 'line-clamp-1'}`}>
              <Sentence text={capitalized(item.text)} />
            </p>
          </div>
          <p className="flex flex-wrap items-center gap-x-3 gap-y-1 self-start text-faint text-xs">
            {chip && <Chip {...chip} />}
            <WhereAndWhen project={item.type === 'runner' ? null : item.project} at={item.since} />
          </p>
        </div>
      </Link>
    </li>
  );
}

export function Needs({ items }: { items: InboxItem[] }): ReactNode {
  return (
    <section aria-label="Needs you">
      <ul className={`${ROWS} overflow-hidden`}>
        {items.slice(0, SHOWN).map((item) => (
          <Need key={item.key} item={item} />
        ))}
        {items.length > SHOWN && (
          <li>
            <Link href={INBOX_PATH} className={`${ROW} font-medium text-accent-ink`}>
              <ArrowRight />
              {items.length - SHOWN} more
            </Link>
          </li>
        )}
      </ul>
    </section>
  );
}
