import { isLimited } from '@steward/core';
import type { BudgetsView, Meter } from '@steward/protocol';
import { useQuery } from '@tanstack/react-query';
import Link from 'next/link';
import { useSearchParams } from 'next/navigation';
import type { ReactNode } from 'react';
import { api, client } from '../../api/client.ts';
import { boardPath, changeQuery, QueryLink } from '../../ui/address.tsx';
import { Modal, ModalBar, ModalTitle } from '../../ui/dialog.tsx';
import { ROWS, Section } from '../../ui/section.tsx';
import { Loaded } from '../../ui/states.tsx';
import { useViewer } from '../shell/viewer.ts';
import { LimitForm } from './limit-form.tsx';
import { BudgetDay, MeterRow } from './meter.tsx';

export const ABOUT_CEILING = 'One limit for all projects together. Only you can see its figures or change it.';
const LINK = 'shrink-0 text-accent-ink';

export const budgetPath = (project: { name: string }): string => `${boardPath(project)}/settings/budget`;

type CeilingFormProps = { ceiling: Meter; zone: string; onSaved?: () => void };

export function CeilingForm({ ceiling, zone, onSaved }: CeilingFormProps): ReactNode {
  return (
    <LimitForm
      editable
      id="ceiling"
      noun="Ceiling"
      limit={ceiling.limit}
      zone={zone}
      save={(changes) => client.budgets.setCeiling(changes).then(onSaved)}
    />
  );
}

function Ceiling({ ceiling, zone }: CeilingFormProps): ReactNode {
  const open = useSearchParams().has('ceiling');
  const close = (): void => changeQuery({ ceiling: null }, 'replaceState');
  const action = (
    <QueryLink change={{ ceiling: '1' }} className={LINK}>
      {isLimited(ceiling.limit) ? 'Change ceiling' : 'Set a ceiling'}
    </QueryLink>
  );
  return (
    <>
      <MeterRow name="All projects" meter={ceiling} action={action} />
      {open && (
        <Modal place="centre" onClose={close}>
          <ModalBar>
            <ModalTitle className="font-medium">Daily ceiling</ModalTitle>
          </ModalBar>
          <div className="sm:px-2">
            <p className="px-4 pt-4 text-soft">{ABOUT_CEILING}</p>
            <CeilingForm ceiling={ceiling} zone={zone} onSaved={close} />
          </div>
        </Modal>
      )}
    </>
  );
}

function Meters({ budgets, project: only }: { budgets: BudgetsView; project: string | undefined }): ReactNode {
  const { projects } = useViewer();
  const administered = projects.flatMap(({ id, role }) => (role === 'administrator' ? id : []));
  const shown = budgets.projects.filter(({ project }) => !only || project.name === only || project.id === only);
  if (shown.length === 0 && !budgets.ceiling) return null;
  return (
    <Section title="Today’s budgets" about={<BudgetDay budgets={budgets} />}>
      <ul className={ROWS}>
        {shown.map(({ project, halt, ...meter }) => (
          <MeterRow
            key={project.id}
            name={project.name}
            meter={meter}
            atCeiling={halt === 'ceiling_spent'}
            action={
              administered.includes(project.id) && (
                <Link href={budgetPath(project)} prefetch={false} className={LINK}>
                  {isLimited(meter.limit) ? 'Change budget' : 'Set a budget'}
                </Link>
              )
            }
          />
        ))}
        {budgets.ceiling && <Ceiling ceiling={budgets.ceiling} zone={budgets.zone} />}
      </ul>
    </Section>
  );
}

/** No event marks midnight, so the meters are also fetched each minute. */
export function WithBudgets({ children }: { children: (budgets: BudgetsView) => ReactNode }): ReactNode {
  const budgets = useQuery(api.budgets.get.queryOptions({ refetchInterval: 60_000 }));
  return (
    <Loaded query={budgets} what="the budgets">
      {children}
    </Loaded>
  );
}

export function TodaysBudgets({ project }: { project: string | undefined }): ReactNode {
  return <WithBudgets>{(budgets) => <Meters budgets={budgets} project={project} />}</WithBudgets>;
}
