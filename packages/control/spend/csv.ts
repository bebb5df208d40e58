import { TOKEN_KINDS } from '@steward/core';
import { runRecord, type SpendPeriod } from '@steward/protocol';
import type { Caller } from '../access/caller.ts';
import { inProjects } from '../access/roles.ts';
import type { Control } from '../control.ts';
import { loadPeriod } from './report.ts';

const HEADINGS = [
  ...['day', 'project', 'subject_id', 'card', 'title', 'round', 'model'],
  ...['input_tokens', 'output_tokens', 'cache_read_tokens', 'cache_write_5m_tokens', 'cache_write_1h_tokens'],
  ...['total_tokens', 'cost_micro_usd', 'cost_usd', 'api_equivalent'],
];

type Cell = string | number | boolean | undefined;

/** A spreadsheet would run a text that starts like a formula, even in quotes, so an apostrophe goes before it. */
function writeCell(cell: Cell = ''): string {
  const text = String(cell).replace(/^(?=[\t\r\n]|\s*[=+\-@＝＋－＠])/, "'");
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

const exactUsd = (microUsd: number): string =>
  String(microUsd)
    .padStart(7, '0')
    .replace(/(?=\d{6}$)/, '.');

export async function exportSpend({ prisma }: Control, caller: Caller, asked: SpendPeriod): Promise<File> {
  const { from, to, days, projects, items, cards } = await loadPeriod(prisma, caller, asked);
  const runs = await prisma.run.findMany({ where: inProjects(projects), select: { id: true, record: true } });
  const kinds = new Map(runs.map(({ id, record }) => [id, runRecord.parse(record).kind]));
  const names = new Map(projects.map(({ id, name }) => [id, name]));
  const rows = items.map(({ span, projectId, subjectId, round, model, tokens, costMicroUsd, ...spend }): Cell[] => {
    const card = cards.get(subjectId);
    return [
      ...[days[span], names.get(projectId), subjectId, card?.number, card?.title ?? kinds.get(subjectId)],
      ...[round || '', model, ...TOKEN_KINDS.map((kind) => tokens[kind]), spend.totalTokens],
      ...(costMicroUsd === null ? ['', 'unpriced'] : [costMicroUsd, exactUsd(costMicroUsd)]),
      spend.apiEquivalent,
    ];
  });
  const lines = [HEADINGS, ...rows].map((cells) => `${cells.map((cell) => writeCell(cell)).join(',')}\r\n`);
  return new File([lines.join('')], `steward-spend-${from}-${to}.csv`, { type: 'text/csv;charset=utf-8' });
}
