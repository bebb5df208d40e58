import { describeLabelledCost, describeSpend, describeUse, isLimited, type Spend, TOKEN_KINDS } from '@steward/core';
import type { BudgetsView, Meter, PriceView, SpendReport } from '@steward/protocol';
import { align, localTime, paragraphs, table } from '../output.ts';

const FIGURES = { tokens: ({ totalTokens }: Spend) => totalTokens.toLocaleString('en'), cost: describeLabelledCost };

export function describeBudgets({ projects, ceiling, zone, resetsAt }: BudgetsView): string {
  const row = (name: string, { used, limit, percent }: Meter): string[][] =>
    isLimited(limit) ? [[name, describeUse(used, limit), percent >= 100 ? 'spent' : `${percent}%`]] : [];
  const isStopped = !ceiling && projects.some(({ halt }) => halt === 'ceiling_spent');
  const rows = [
    ...projects.flatMap((meter) => row(meter.project.name, meter)),
    ...(ceiling ? row('All projects', ceiling) : []),
    ...(isStopped ? [['All projects', 'the owner’s ceiling', 'spent']] : []),
  ];
  if (rows.length === 0) return 'No daily budget is set. Set one with `steward project set NAME budgetUsd=20`.';
  const day = `A budget’s day is ${zone}’s, and turns at ${localTime(resetsAt)}.`;
  return `${align([['BUDGET', 'TODAY', 'USED'], ...rows])}\n${day}`;
}

export function describeReport(report: SpendReport, budgets: BudgetsView): string {
  const { from, to, zone, models, days, projects, cards } = report;
  const used = <Part extends Spend>(parts: Part[]): Part[] => parts.filter(({ totalTokens }) => totalTokens > 0);
  return paragraphs(
    `${describeSpend(report)} · ${from} to ${to} (${zone})`,
    table(used(days), { day: ({ day }) => day, ...FIGURES }, ''),
    table(models, { model: ({ model }) => model, ...FIGURES }, ''),
    projects.length > 1 && table(used(projects), { project: ({ project }) => project.name, ...FIGURES }, ''),
    table(cards, { card: ({ project, task }) => `${project.name} #${task.number} ${task.title}`, ...FIGURES }, ''),
    report.costMicroUsd === null &&
      'The owner can price a model with `steward spend price MODEL --input N --output N`.',
    describeBudgets(budgets),
  );
}

export const describePrices = (prices: PriceView[]): string =>
  paragraphs(
    'Dollars for a million tokens.',
    align([
      ['MODEL', 'INPUT', 'OUTPUT', 'CACHE READ', 'WRITE 5M', 'WRITE 1H', 'DATE', 'SOURCE'],
      ...prices.map(({ model, rates, date, source }) => [
        model,
        ...TOKEN_KINDS.map((kind) => rates[kind] / 1e6),
        date,
        source,
      ]),
    ]),
  );
