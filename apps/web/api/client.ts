import { createORPCClient, ORPCError, onError } from '@orpc/client';
import type { ContractRouterClient } from '@orpc/contract';
import { OpenAPILink } from '@orpc/openapi-client/fetch';
import { createTanstackQueryUtils } from '@orpc/tanstack-query';
import { API_PREFIX, type Contract, contract, MINI_APP_PATH } from '@steward/protocol';
import { statusOf } from './failure.ts';

const OPEN_PAGES = ['/sign-in', '/invite', MINI_APP_PATH];

function leaveForSignIn(error: unknown): void {
  if (statusOf(error) !== 401 || OPEN_PAGES.includes(location.pathname)) return;
  const next = location.pathname + location.search;
  location.replace(next === '/' ? '/sign-in' : `/sign-in?${new URLSearchParams({ next })}`);
}

export const client: ContractRouterClient<Contract> = createORPCClient(
  new OpenAPILink(contract, { url: () => location.origin + API_PREFIX, interceptors: [onError(leaveForSignIn)] }),
);

/** The contract's routes as query and mutation options. */
export const api = createTanstackQueryUtils(client);

/** Sessions belong to better-auth, whose routes lie outside the contract. */
async function postToAuth(path: string, body: object): Promise<void> {
  const response = await fetch(`/api/auth/${path}`, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify(body),
  });
  if (response.ok) return;
  const { message } = await response.json().catch(() => ({}));
  throw new ORPCError('AUTH_FAILED', {
    status: response.status,
    message: message ?? `Steward answered with status ${response.status}. Try again.`,
  });
}

export const signIn = (credentials: { email: string; password: string }): Promise<void> =>
  postToAuth('sign-in/email', credentials);

export const signOut = (): Promise<void> => postToAuth('sign-out', {});
