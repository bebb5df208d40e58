import {
  AWAY_TITLE,
  DIGEST_SECTIONS,
  describeReceipt,
  describeSpend,
  describeWindow,
  digestLinePath,
  STANDING_TITLE,
  standingLines,
  standingPath,
} from '@steward/core';
import type { DigestView } from '@steward/protocol';
import { type Command, Option } from 'commander';
import { api, stewardUrl } from '../api.ts';
import { align, type Format, indent, oneLine, paragraphs, print, remark, table } from '../output.ts';
import { Problem } from '../problem.ts';
import { define, wholeNumberFrom } from './define.ts';

type DigestOptions = Format & { project?: string; preview?: boolean; list?: boolean; limit: number };

const PAGE_SIZE = 200;

export function describeDigest(digest: DigestView): string {
  const { project, kind, preview, summary, more } = digest;
  const origin = stewardUrl();
  const sections = DIGEST_SECTIONS.map(([key, heading]) => {
    const rows = digest[key].map((line) => [
      line.number === null ? '' : `#${line.number}`,
      line.title,
      line.text,
      origin + digestLinePath(project, line),
    ]);
    const rest = more[key] > 0 ? `\nand ${more[key]} more` : '';
    return `${heading}\n${indent(align(rows) + rest || 'Nothing')}`;
  });
  const duties = standingLines(digest).map(({ title, text, dutyId }) => [
    title,
    text,
    origin + standingPath(project, dutyId),
  ]);
  const period = `${describeWindow(digest, digest.zone)} ${digest.zone}${preview ? ' (so far)' : ''}`;
  return paragraphs(
    [...(kind === 'away' ? [AWAY_TITLE] : []), project.name, period].join(' · '),
    summary && oneLine(summary),
    ...sections,
    duties.length > 0 ? `${STANDING_TITLE}\n${indent(align(duties))}` : null,
    `Spend\n${indent(describeSpend(digest.spend))}`,
    describeReceipt(digest.receipt),
  );
}

async function listDigests({ json, project, limit }: DigestOptions): Promise<void> {
  const digests: DigestView[] = [];
  let before: string | undefined;
  do {
    const page = await api.digests.list({ project, before, limit: Math.min(PAGE_SIZE, limit - digests.length) });
    digests.push(...page.entries);
    before = page.next ?? undefined;
  } while (before && digests.length < limit);

  const columns: Record<string, (digest: DigestView) => string | number | null> = {
    id: ({ id }) => id,
    project: (digest) => digest.project.name,
    kind: ({ kind }) => kind,
    covers: (digest) => describeWindow(digest, digest.zone),
  };
  for (const [key] of DIGEST_SECTIONS) columns[key] = (digest) => digest[key].length + digest.more[key];
  print({ json }, digests, () => table(digests, columns, 'No digest yet. See the day so far with --preview.'));
  if (before && !json) remark('There are more. Raise --limit to see them.');
}

async function showDigest(id: string | undefined, options: DigestOptions): Promise<void> {
  const { json, project, preview, list } = options;
  if (id !== undefined && (list || preview))
    throw new Problem('Give a digest’s id, --list or --preview, not two of them.');
  if (list) return listDigests(options);
  if (id !== undefined) return print({ json }, await api.digests.open({ id }), describeDigest);
  if (project !== undefined) return print({ json }, await api.digests.get({ project, preview }), describeDigest);

  const projects = (await api.projects.list()).filter(({ settings }) => settings.enabled);
  const digests = await Promise.all(projects.map((one) => api.digests.get({ project: one.id, preview })));
  print(
    { json },
    digests,
    () => digests.map(describeDigest).join('\n\n\n') || 'You have no project in which Steward is on.',
  );
}

export function addDigestCommand(program: Command): void {
  define(
    program,
    'digest [id]',
    'Show your latest digest, or an earlier one',
    'steward digest --project shop --preview',
  )
    .option('--project <name>', 'only this project’s (default: each of yours)')
    .option('--preview', 'the day so far instead')
    .addOption(new Option('--list', 'list earlier ones, with their ids').conflicts('preview'))
    .option('--limit <number>', 'how many to list', wholeNumberFrom({ min: 1, max: 10_000 }), 20)
    .action(showDigest);
}
