import { LIMITS } from '@steward/core';
import { id, line } from '../fields.ts';

export const dutyBase = { id, projectId: id, name: line(LIMITS.nameChars) };
