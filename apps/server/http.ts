import type { IncomingMessage, ServerResponse } from 'node:http';

/** Several times the longest brief, however it is escaped. */
export const BODY_BYTES = 1024 * 1024;
export const TOO_LARGE = 'The request is larger than 1 MB. Send less.';
export const NOT_JSON = 'The request’s body is not valid JSON. Check its quoting.';
export const NO_DATABASE = 'Steward cannot reach its database. Try again in a moment, and check that it runs.';
export const OUR_FAULT = 'Steward failed at this. Try again; if it fails again, its log has the cause.';

export function sendJson(response: ServerResponse, status: number, body: unknown): void {
  response.writeHead(status, { 'content-type': 'application/json', 'cache-control': 'no-store' });
  response.end(JSON.stringify(body));
}

const CODES = {
  400: 'BAD_REQUEST',
  401: 'UNAUTHORIZED',
  403: 'FORBIDDEN',
  404: 'NOT_FOUND',
  413: 'PAYLOAD_TOO_LARGE',
  429: 'TOO_MANY_REQUESTS',
  500: 'INTERNAL_SERVER_ERROR',
  503: 'SERVICE_UNAVAILABLE',
} as const;

/** In the shape of the API's own errors, so that one client reads both. */
export function sendError(response: ServerResponse, status: keyof typeof CODES, message: string): void {
  sendJson(response, status, { defined: false, code: CODES[status], status, message });
}

export function redirect(response: ServerResponse, location: string): void {
  response.writeHead(303, { location, 'cache-control': 'no-store' }).end();
}

/** Steward itself speaks plain HTTP, so only a proxy can say otherwise. */
const isHttps = ({ headers }: IncomingMessage): boolean => headers['x-forwarded-proto'] === 'https';

/** The address by which this request reached us, for links that go back to the same person. */
export const serverUrlOf = (request: IncomingMessage): string =>
  `${isHttps(request) ? 'https' : 'http'}://${request.headers.host}`;

export function setCookies(response: ServerResponse, cookies: string[]): void {
  for (const cookie of cookies)
    response.appendHeader('set-cookie', isHttps(response.req) ? `${cookie}; Secure` : cookie);
}

export const bearerOf = ({ headers }: IncomingMessage): string | undefined =>
  /^Bearer +(\S+)$/i.exec(headers.authorization ?? '')?.[1];
