import { createORPCClient } from '@orpc/client';
import type { ContractRouterClient } from '@orpc/contract';
import { RequestValidationPlugin } from '@orpc/contract/plugins';
import { OpenAPILink } from '@orpc/openapi-client/fetch';
import { seconds } from '@steward/core';
import { API_PREFIX, type Contract, contract } from '@steward/protocol';
import { type Access, readAccess, stewardHome } from './home.ts';
import { readPairing } from './host/pairing.ts';
import { codeOf, Problem } from './problem.ts';

export type Api = ContractRouterClient<Contract>;

const ANSWER_SECONDS = 90;

/** The host's own token never goes to an address from the environment. */
function findAccess(): Access {
  const url = process.env.STEWARD_URL?.trim();
  const token = process.env.STEWARD_TOKEN?.trim();
  if (token && !/^[!-~]+$/.test(token)) throw new Problem('STEWARD_TOKEN is not a token. Copy it again, whole.');
  if (url) {
    if (!/^https?:\/\//i.test(url) || !URL.canParse(url)) {
      throw new Problem('STEWARD_URL is not a web address. Write it as https://HOST or http://HOST:PORT.');
    }
    if (!token) throw new Problem('STEWARD_URL is set without STEWARD_TOKEN. Make one with `steward token create`.');
    return { url: new URL(url).origin, token };
  }
  const home = stewardHome();
  const local = readAccess(home);
  if (local) return { url: local.url, token: token || local.token };
  const paired = readPairing(home)?.url;
  if (paired && token) return { url: paired, token };
  if (paired) {
    throw new Problem(
      `This command asks ${paired} in your name. Set STEWARD_TOKEN to one from \`steward token create\`.`,
    );
  }
  throw new Problem(
    `Steward is not running on ${home}. Start it with \`steward up\`, or set STEWARD_URL and STEWARD_TOKEN.`,
  );
}

export const stewardUrl = (): string => findAccess().url;

async function send(request: Request): Promise<Response> {
  const { origin } = new URL(request.url);
  const signal = AbortSignal.timeout(seconds(ANSWER_SECONDS));
  const response = await fetch(request, { signal, redirect: 'manual' }).catch((error: Error) => {
    if (signal.aborted)
      throw new Problem(`Steward at ${origin} gave no answer in ${ANSWER_SECONDS} s. Look at its log.`);
    const cause = codeOf(error.cause) ?? (error.cause instanceof Error ? error.cause : error).message;
    throw new Problem(
      `Cannot reach Steward at ${origin} (${cause}). Start it with \`steward up\`, or check STEWARD_URL.`,
    );
  });
  if (/json|text\/csv/.test(response.headers.get('content-type') ?? '')) return response;
  throw new Problem(
    `${origin} answered with HTTP ${response.status}, but not as Steward's API does. Check STEWARD_URL, and that Steward has started.`,
  );
}

/** Input is checked against the contract before anything is looked for or sent. */
export const api: Api = createORPCClient(
  new OpenAPILink(contract, {
    url: () => findAccess().url + API_PREFIX,
    headers: () => ({ authorization: `Bearer ${findAccess().token}` }),
    fetch: send,
    plugins: [new RequestValidationPlugin(contract)],
  }),
);
