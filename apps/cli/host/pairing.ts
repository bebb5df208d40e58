/** Which control plane this home's runner belongs to, and the token with which it proves that. */
import { join } from 'node:path';
import { seconds } from '@steward/core';
import { API_PREFIX, STANDING_PATH, type Standing, standing } from '@steward/protocol';
import { z } from 'zod';
import { keepFile, readKept } from '../kept-file.ts';
import { codeOf, Problem } from '../problem.ts';

const ANSWER_MS = seconds(20);

const granted = z.object({ runnerId: z.string(), token: z.string(), name: z.string() });
const pairingFile = granted.extend({ version: z.literal(1), url: z.url() });
export type Pairing = z.output<typeof pairingFile>;

export const pairingPath = (home: string): string => join(home, 'runner/pairing.json');

export const readPairing = (home: string): Pairing | null =>
  readKept(pairingPath(home), pairingFile, 'Delete it, and pair this host again.');

export function mustBePaired(home: string): Pairing {
  const pairing = readPairing(home);
  if (pairing) return pairing;
  throw new Problem(
    `${home} is not paired. Paste the line from Runners › Add, or run \`steward runner pair URL CODE\`.`,
  );
}

async function call(url: string, path: string, init: RequestInit): Promise<{ ok: boolean; body: unknown }> {
  const signal = AbortSignal.timeout(ANSWER_MS);
  const response = await fetch(url + path, { ...init, signal, redirect: 'manual' }).catch((error: Error) => {
    const cause = codeOf(error.cause) ?? (error.cause instanceof Error ? error.cause : error).message;
    throw new Problem(`Cannot reach Steward at ${url} (${cause}). Check the address, and that this host may reach it.`);
  });
  const body = await response.json().catch(() => {
    throw new Problem(`${url} answered with HTTP ${response.status}, but not as Steward does. Check the address.`);
  });
  return { ok: response.ok, body };
}

function read<S extends z.ZodType>(schema: S, { ok, body }: { ok: boolean; body: unknown }): z.output<S> {
  const answer = schema.safeParse(body);
  if (ok && answer.success) return answer.data;
  const refusal = z.object({ message: z.string() }).safeParse(body).data?.message;
  throw new Problem(refusal ?? 'The answer is not one of Steward’s. Check the address.');
}

export async function askStanding({ url, token }: Pairing): Promise<Standing> {
  const answer = await call(url, STANDING_PATH, { headers: { authorization: `Bearer ${token}` } });
  return read(z.object({ standing }), answer).standing;
}

export async function spendCode(
  home: string,
  url: string,
  wish: { code: string; name: string; laptop?: boolean; journalId?: string },
): Promise<Pairing> {
  const request = { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(wish) };
  const grant = read(granted, await call(url, `${API_PREFIX}/runners/pair`, request));
  const pairing: Pairing = { version: 1, url, ...grant };
  keepFile(pairingPath(home), JSON.stringify(pairing));
  return pairing;
}

/** Its journal and tasks are that runner's, and `up` would report them as its own. */
export function refusePaired(home: string): void {
  const url = readPairing(home)?.url;
  if (!url) return;
  throw new Problem(
    `${home} is a runner of ${url}. Set another STEWARD_HOME, or give that up with \`steward uninstall\`.`,
  );
}
