/** Who is asking, and the three requests that begin and end a browser's session. */
import type { IncomingMessage, ServerResponse } from 'node:http';
import {
  AUTH_PATH,
  type Caller,
  type Control,
  callerWithCookie,
  callerWithToken,
  limitAttempts,
  Refusal,
  redeemSignInLink,
  SIGN_IN_LINK_PATH,
} from '@steward/control';
import { z } from 'zod';
import { bearerOf, redirect, sendError, sendJson, setCookies } from './http.ts';

const SIGN_IN_BYTES = 4096;
const credentials = z.object({ email: z.string(), password: z.string() });

export async function identify(
  control: Control,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<Caller | null> {
  const token = bearerOf(request);
  if (token) return callerWithToken(control, token);
  if (!request.headers.cookie) return null;
  const { caller, cookies } = await callerWithCookie(control, request.headers.cookie);
  setCookies(response, cookies);
  return caller;
}

async function readCredentials(request: IncomingMessage): Promise<z.output<typeof credentials> | null> {
  let body = '';
  for await (const chunk of request.setEncoding('utf8').iterator({ destroyOnReturn: false })) {
    body += chunk;
    if (body.length > SIGN_IN_BYTES) return null;
  }
  try {
    return credentials.parse(JSON.parse(body));
  } catch {
    return null;
  }
}

async function signIn(
  control: Control,
  address: string,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const given = await readCredentials(request);
  if (!given) return sendError(response, 400, 'Send an email and a password, as JSON of at most 4 kB.');
  const cookies = await limitAttempts(control, { door: 'password', address }, () => control.auth.signIn(given));
  if (!cookies) {
    return sendError(response, 401, 'The email or password is wrong. Try again, or run `steward login` on the host.');
  }
  setCookies(response, cookies);
  sendJson(response, 200, { ok: true });
}

async function route(
  control: Control,
  address: string,
  url: URL,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  switch (`${request.method} ${url.pathname}`) {
    case `POST ${AUTH_PATH}/sign-in/email`:
      return signIn(control, address, request, response);
    case `POST ${AUTH_PATH}/sign-out`:
      setCookies(response, await control.auth.signOut(request.headers.cookie ?? ''));
      return sendJson(response, 200, { ok: true });
    case `GET ${SIGN_IN_LINK_PATH}`: {
      const token = url.searchParams.get('token') ?? '';
      const cookies = await limitAttempts(control, { door: 'link', address }, () => redeemSignInLink(control, token));
      setCookies(response, cookies ?? []);
      return redirect(response, cookies ? '/' : '/sign-in?error=link');
    }
    default:
      return sendError(response, 404, 'There is no such way to sign in. Use an email and password, or a sign-in link.');
  }
}

export const serveSessions: typeof route = (control, address, url, request, response) =>
  route(control, address, url, request, response).catch((error: unknown) => {
    if (!(error instanceof Refusal && error.code === 'TOO_MANY_REQUESTS')) throw error;
    if (request.method === 'GET') redirect(response, '/sign-in?error=limit');
    else sendError(response, 429, error.message);
  });
