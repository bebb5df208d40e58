/** The JSON Schemas that are published in `schemas/`, made from the schemas that Steward itself reads with. */
import { LOOP_MOVES } from '@steward/core';
import { z } from 'zod';
import { contractFile } from './contract-file.ts';
import { loopState } from './loop-state.ts';
import { stopProof } from './proof.ts';

/** Draft 7, because every editor and validator knows it. */
function publish(schema: z.ZodType, title: string, description: string, more: object = {}): object {
  const { $schema, ...shape } = z.toJSONSchema(schema, { io: 'input', target: 'draft-7' });
  return { $schema, title, description, ...shape, ...more };
}

const statusChange = (): object => ({
  description: 'The status machine: every change of `status` that a run can make. None leaves `ended`.',
  type: 'object',
  required: ['from', 'to'],
  oneOf: Object.entries(LOOP_MOVES)
    .filter(([, next]) => next.length > 0)
    .map(([from, next]) => ({ properties: { from: { const: from }, to: { enum: next } } })),
});

/** Each is `schemas/NAME.schema.json`. */
export const JSON_SCHEMAS = {
  'loop-contract': (): object => publish(contractFile, 'loop-contract.yaml', 'What “done” means in a repository.'),
  state: (): object =>
    publish(loopState, 'state.toml', 'Where a run of `steward govern` stands.', {
      definitions: { statusChange: statusChange() },
    }),
  'stop-proof': (): object => publish(stopProof, 'stop_proof.json', 'Why a loop stopped, and what was proven.'),
};
