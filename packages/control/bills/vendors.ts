/** How each vendor's admin API words a bill. */
import { type Instant, toMicroUsd, type Vendor } from '@steward/core';
import { z } from 'zod';
import { iso } from '../store.ts';

/** One UTC day, with a line for each workspace or project. */
type Bucket = { startsAt: Instant; lines: { scope: string | null; microUsd: number }[] };
export type BillPage = { buckets: Bucket[]; next: string | null };

type VendorApi = {
  origin: string;
  /** How its own keys begin, so that one is never sent to the other vendor by mistake. */
  keys: RegExp;
  headers(key: string): Record<string, string>;
  costs: string;
  query(from: Instant, to: Instant): Record<string, string>;
  page: z.ZodType<BillPage>;
  /** Where a workspace or project can be looked up. Null for one that always exists. */
  scopePath(scope: string): string | null;
};

/** Anthropic's first workspace has no id. */
const DEFAULT_WORKSPACE = 'default';
const MOST_AMOUNT = 1e9;

const dollars = z.string().regex(/^usd$/i);
const amount = z
  .union([
    z.number(),
    z
      .string()
      .regex(/^-?\d+(\.\d+)?(e[+-]?\d+)?$/i)
      .transform(Number),
  ])
  .pipe(z.number().min(-MOST_AMOUNT).max(MOST_AMOUNT));

const pageOf = (bucket: z.ZodType<Bucket>): z.ZodType<BillPage> =>
  z
    .object({ data: z.array(bucket), has_more: z.boolean(), next_page: z.string().nullish() })
    .refine((page) => !page.has_more || page.next_page)
    .transform((page) => ({ buckets: page.data, next: (page.has_more && page.next_page) || null }));

const anthropicLine = z
  .object({ amount, currency: dollars, workspace_id: z.string().nullish() })
  .transform((line) => ({ scope: line.workspace_id ?? DEFAULT_WORKSPACE, microUsd: toMicroUsd(line.amount / 100) }));

const openaiLine = z
  .object({ amount: z.object({ value: amount, currency: dollars }), project_id: z.string().nullish() })
  .transform((line) => ({ scope: line.project_id ?? null, microUsd: toMicroUsd(line.amount.value) }));

export const VENDOR_APIS: Record<Vendor, VendorApi> = {
  anthropic: {
    origin: 'https://api.anthropic.com',
    keys: /^sk-ant-/,
    headers: (key) => ({ 'x-api-key': key, 'anthropic-version': '2023-06-01' }),
    costs: '/v1/organizations/cost_report',
    query: (from, to) => ({ starting_at: iso(from), ending_at: iso(to), 'group_by[]': 'workspace_id', limit: '31' }),
    page: pageOf(
      z
        .object({ starting_at: z.iso.datetime({ offset: true }), results: z.array(anthropicLine) })
        .transform((bucket) => ({ startsAt: Date.parse(bucket.starting_at), lines: bucket.results })),
    ),
    scopePath: (scope) => (scope === DEFAULT_WORKSPACE ? null : `/v1/organizations/workspaces/${scope}`),
  },
  openai: {
    origin: 'https://api.openai.com',
    keys: /^sk-(admin|proj|svcacct)-/,
    headers: (key) => ({ authorization: `Bearer ${key}` }),
    costs: '/v1/organization/costs',
    query: (from, to) => ({
      start_time: `${from / 1000}`,
      end_time: `${to / 1000}`,
      group_by: 'project_id',
      limit: '180',
    }),
    page: pageOf(
      z
        .object({ start_time: z.number(), results: z.array(openaiLine) })
        .transform((bucket) => ({ startsAt: bucket.start_time * 1000, lines: bucket.results })),
    ),
    scopePath: (scope) => `/v1/organization/projects/${scope}`,
  },
};
