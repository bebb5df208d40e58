/** `providers` in `runner.yaml`. */
import { AGENT_NAMES, EFFORTS } from '@steward/core';
import { agentName, model } from '@steward/protocol';
import { z } from 'zod';
import { absolutePath, flag } from '../yaml/fields.ts';

const tuning = z
  .strictObject(
    {
      model: model.nullable().default(null),
      effort: z
        .enum(EFFORTS, `must be one of: ${EFFORTS.join(', ')}`)
        .nullable()
        .default(null),
    },
    'must look like { model: opus, effort: high }',
  )
  .optional();

const provider = z.preprocess(
  (value) => (typeof value === 'string' ? { agent: value } : value),
  z.strictObject(
    {
      agent: agentName,
      home: absolutePath.optional(),
      profiles: z
        .strictObject({ fast: tuning, balanced: tuning, deep: tuning }, 'must hold fast, balanced or deep')
        .optional(),
    },
    'must be an agent’s name, or look like { agent: claude, home: PATH }',
  ),
);

export const providers = z.strictObject(
  {
    order: z
      .array(provider, 'must be a list, such as [claude, codex]')
      .min(1, 'is empty')
      .max(AGENT_NAMES.length, 'names an agent twice')
      .refine((all) => new Set(all.map(({ agent }) => agent)).size === all.length, 'names an agent twice'),
    fallback: flag(true),
  },
  'must look like { order: [claude, codex] }',
);
