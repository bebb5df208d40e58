/** One signed POST or bare GET, and what its answer means. Only the status and headers are read, and no redirect is followed. */
import { createHmac } from 'node:crypto';
import { lookup } from 'node:dns/promises';
import { request as http } from 'node:http';
import { request as https } from 'node:https';
import { type Instant, seconds } from '@steward/core';
import type { Outcome } from '../carrier.ts';
import { guardedLookup, isOffLimits, OFF_LIMITS, OffLimits } from './guard.ts';

export const SECRET_PREFIX = 'whsec_';
const TIMEOUT_MS = seconds(10);
const UNSTATED_PAUSE_MS = seconds(30);

export type Payload = { headers: Record<string, string>; body: string };
type Answer = { status: number; retryAfter: string | undefined };

/** The headers of Standard Webhooks. */
export function signatureOf(secret: string, id: string, body: string, now: Instant): Record<string, string> {
  const timestamp = String(Math.floor(now / 1000));
  const key = Buffer.from(secret.slice(SECRET_PREFIX.length), 'base64');
  const signature = createHmac('sha256', key).update(`${id}.${timestamp}.${body}`).digest('base64');
  return { 'webhook-id': id, 'webhook-timestamp': timestamp, 'webhook-signature': `v1,${signature}` };
}

/** `Retry-After` is seconds or a date. */
function pauseIn(retryAfter: string | undefined, now: Instant): number | null {
  if (!retryAfter) return null;
  const ms = /^\d+(\.\d+)?$/.test(retryAfter) ? seconds(Number(retryAfter)) : Date.parse(retryAfter) - now;
  return Number.isNaN(ms) ? null : Math.max(Math.ceil(ms), 0);
}

export function outcomeOf({ status, retryAfter }: Answer, host: string, receipt: string, now: Instant): Outcome {
  if (status >= 200 && status < 300) return { result: 'carried', receipt };
  const pauseMs = pauseIn(retryAfter, now);
  if (status === 429 || (status === 503 && pauseMs)) return { result: 'wait', forMs: pauseMs ?? UNSTATED_PAUSE_MS };
  const answered = `${host} answered ${status}`;
  if (status >= 500 || status === 408) return { result: 'failed', problem: `${answered}. Steward keeps trying.` };
  if (status < 400) {
    return {
      result: 'broken',
      problem: `${answered}, a redirect, which Steward never follows. Replace it with the final URL.`,
    };
  }
  if ([400, 413, 415, 422].includes(status)) {
    return { result: 'refused', problem: `${answered} to a message. Check that the webhook has the right format.` };
  }
  return { result: 'broken', problem: `${answered}. Check that the webhook still exists there, or replace its URL.` };
}

/** An error's own message can quote the URL, so only its code is shown. */
function outcomeOfError(error: unknown, host: string): Outcome & { problem: string } {
  if (error instanceof OffLimits) return { result: 'broken', problem: `${host} ${OFF_LIMITS}. Add another URL.` };
  const code = error instanceof Error && 'code' in error ? String(error.code) : 'unknown error';
  const what = code === 'ABORT_ERR' ? 'did not answer in time' : `could not be reached (${code})`;
  return { result: 'failed', problem: `${host} ${what}. Check that it is up; Steward keeps trying.` };
}

function exchange(method: 'GET' | 'POST', url: URL, { headers, body }: Payload, signal: AbortSignal): Promise<Answer> {
  return new Promise((resolve, reject) => {
    if (isOffLimits(url.hostname)) throw new OffLimits();
    const options = {
      ...{ method, agent: false, signal },
      headers: { ...headers, 'user-agent': 'Steward', 'content-length': Buffer.byteLength(body) },
      lookup: guardedLookup((host) => lookup(host, { all: true })),
    };
    const request = (url.protocol === 'https:' ? https : http)(url, options, (response) => {
      resolve({ status: response.statusCode ?? 0, retryAfter: response.headers['retry-after'] });
      response.destroy();
    });
    const timer = setTimeout(() => request.destroy(Object.assign(new Error(), { code: 'ABORT_ERR' })), TIMEOUT_MS);
    request.on('error', reject).on('close', () => {
      clearTimeout(timer);
      reject(new Error('The connection closed with no answer'));
    });
    request.end(body);
  });
}

export const post = (url: URL, payload: Payload, receipt: string, signal: AbortSignal): Promise<Outcome> =>
  exchange('POST', url, payload, signal).then(
    (answer) => outcomeOf(answer, url.host, receipt, Date.now()),
    (error: unknown) => outcomeOfError(error, url.host),
  );

/** Null when it answered well, or else what went wrong. */
export async function ping(url: URL, signal: AbortSignal): Promise<string | null> {
  const { host } = url;
  try {
    const { status } = await exchange('GET', url, { headers: {}, body: '' }, signal);
    if (status >= 200 && status < 300) return null;
    const isRedirect = status >= 300 && status < 400;
    return `${host} answered ${status}${isRedirect ? ', a redirect, which Steward never follows. Give the final URL.' : '. Check the URL.'}`;
  } catch (error) {
    return outcomeOfError(error, host).problem;
  }
}
