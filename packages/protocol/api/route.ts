/** What every part of the API contract is written with. */
import { oc } from '@orpc/contract';
import { LIMITS } from '@steward/core';
import { z } from 'zod';
import { id, line, text } from '../fields.ts';

type Method = 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';
export const route = (method: Method, path: `/${string}`, summary: string) => oc.route({ method, path, summary });

export const name = line(LIMITS.nameChars);
/** A runner's name or id. */
export const runnerChoice = line(255);
export const flag = z.union([z.boolean(), z.stringbool()]);
export const page = { before: text(64).optional(), limit: z.coerce.number<number>().int().min(1).max(200).default(50) };
export const ok = z.object({ ok: z.literal(true) });
export const inProject = z.object({ project: name });
export const byId = z.object({ id });

export const projectRef = z.object({ id, name: z.string() });
export const taskRef = z.object({ id, number: z.number(), title: z.string() });
