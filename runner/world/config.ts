/** A checkout's `world` in `runner.yaml`. */
import { z } from 'zod';
import { absolutePath, dutyName } from '../yaml/fields.ts';

export const world = z.preprocess(
  (value) => (value === true ? {} : value || undefined),
  z
    .strictObject(
      { reconcile: dutyName.optional(), desk: absolutePath.optional() },
      'must be true, or look like { reconcile: PROCEDURE, desk: FOLDER }',
    )
    .optional(),
);
