'use client';

import { budgetOf, NOTICE_PERCENT } from '@steward/core';
import type { BudgetsView, ProjectView } from '@steward/protocol';
import type { ReactNode } from 'react';
import { client } from '../../api/client.ts';
import { ROWS, Section } from '../../ui/section.tsx';
import { mayAdminister, SettingsPage } from '../settings/settings-page.tsx';
import { ABOUT_CEILING, CeilingForm, WithBudgets } from './budgets.tsx';
import { LimitForm } from './limit-form.tsx';
import { BudgetDay, MeterRow } from './meter.tsx';

const ABOUT = `At ${NOTICE_PERCENT}% you get a notice. At 100% no new round, run, nudge or resume starts, and you are told once. What is running goes on, and hand-started sessions are counted but never stopped.`;

function Limits({ project, budgets }: { project: ProjectView; budgets: BudgetsView }): ReactNode {
  const own = budgets.projects.find((meter) => meter.project.id === project.id);
  return (
    <>
      <Section title="Daily budget" about={ABOUT}>
        <div className={ROWS}>
          <ul>{own && <MeterRow name="Today" meter={own} atCeiling={own.halt === 'ceiling_spent'} />}</ul>
          <LimitForm
            id={project.id}
            noun="Budget"
            limit={budgetOf(project.settings)}
            editable={mayAdminister(project)}
            save={({ usd, tokens }) =>
              client.projects.set({ project: project.id, budgetUsd: usd, budgetTokens: tokens })
            }
          />
        </div>
        <p className="text-faint text-xs">
          <BudgetDay budgets={budgets} />
        </p>
      </Section>
      {budgets.ceiling && (
        <Section title="Daily ceiling" about={ABOUT_CEILING}>
          <div className={ROWS}>
            <ul>
              <MeterRow name="All projects" meter={budgets.ceiling} />
            </ul>
            <CeilingForm ceiling={budgets.ceiling} zone={budgets.zone} />
          </div>
        </Section>
      )}
    </>
  );
}

export function BudgetSettings(): ReactNode {
  return (
    <SettingsPage part="Budget">
      {(project) => <WithBudgets>{(budgets) => <Limits project={project} budgets={budgets} />}</WithBudgets>}
    </SettingsPage>
  );
}
