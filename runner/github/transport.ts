/** As much of `fetch` as octokit uses, on Node's own HTTP client. The real one would cost the runner 11 MB for good. */
import { request as http, type IncomingMessage } from 'node:http';
import { request as https } from 'node:https';
import { buffer, text } from 'node:stream/consumers';

const REDIRECTS = 5;

type Init = { method: string; headers: Record<string, string>; body?: string; redirect?: string; signal?: AbortSignal };

const send = (url: URL, { method, headers, body, signal }: Init): Promise<IncomingMessage> =>
  new Promise((resolve, reject) => {
    (url.protocol === 'https:' ? https : http)(url, { method, headers, signal }, resolve).on('error', reject).end(body);
  });

/** The token is not sent on to another origin. */
export async function lightFetch(address: string, init: Init, redirectsLeft = REDIRECTS): Promise<object> {
  const url = new URL(address);
  const response = await send(url, init);
  const { statusCode: status = 0, headers } = response;
  if (init.redirect === 'follow' && status >= 300 && status < 400 && headers.location && redirectsLeft > 0) {
    response.destroy();
    const next = new URL(headers.location, url);
    const { authorization: _, ...anonymous } = init.headers;
    return lightFetch(
      next.href,
      next.origin === url.origin ? init : { ...init, headers: anonymous },
      redirectsLeft - 1,
    );
  }
  // Octokit does not read an answer that has no body, and its connection would stay taken.
  if (status === 204 || status === 205) response.resume();
  return {
    ...{ status, url: url.href, body: response, headers: new Map(Object.entries(headers)) },
    text: () => text(response),
    arrayBuffer: () => buffer(response),
  };
}
