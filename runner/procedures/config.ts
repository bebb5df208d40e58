/** `procedures` in `runner.yaml`. */
import { ACCESSES, LIMITS, PROFILES } from '@steward/core';
import { agentName, filledText, permissionMode, wholeNumber } from '@steward/protocol';
import { z } from 'zod';
import { absolutePath, dutyName, namedList } from '../yaml/fields.ts';

/** The rest of a brief is for what a run is about. */
export const INSTRUCTION_CHARS = 30_000;

const procedure = z
  .strictObject(
    {
      name: dutyName,
      instructions: filledText(INSTRUCTION_CHARS).optional(),
      file: absolutePath.optional(),
      access: z.enum(ACCESSES, `must be one of: ${ACCESSES.join(', ')}`).default('read-only'),
      provider: agentName.optional(),
      profile: z.enum(PROFILES, `must be one of: ${PROFILES.join(', ')}`).optional(),
      permissionMode: permissionMode.optional(),
      priority: wholeNumber(LIMITS.priority).default(0),
    },
    'must look like { name: reflect, file: ~/procedures/reflect.md }',
  )
  .refine(({ instructions, file }) => !instructions !== !file, 'needs either instructions, or a file that holds them');
export type ProcedureConfig = z.output<typeof procedure>;

export const procedures = namedList(procedure);

/** Why a name cannot stand where a procedure is wanted, as the end of a sentence about that place. */
export function whyNotProcedure(
  all: ProcedureConfig[],
  name: string,
  access?: ProcedureConfig['access'],
): string | null {
  const found = all.find((one) => one.name === name);
  const known =
    all.length > 0 ? `There ${all.length > 1 ? 'are' : 'is'} ${all.map((one) => one.name).join(', ')}` : 'Add it';
  if (!found) return `names ${name}, which is not among the procedures in runner.yaml. ${known}`;
  return access && found.access !== access ? `names ${name}, which must have \`access: ${access}\` for this` : null;
}
