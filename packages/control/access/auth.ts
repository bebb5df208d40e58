/** Browser sessions. better-auth has many more endpoints than these; no request can reach them. */
import { hours } from '@steward/core';
import type { PrismaClient } from '@steward/db';
import { type BetterAuthOptions, type BetterAuthPlugin, betterAuth } from 'better-auth';
import { prismaAdapter } from 'better-auth/adapters/prisma';
import { createAuthEndpoint } from 'better-auth/api';
import { setSessionCookie } from 'better-auth/cookies';
import { z } from 'zod';
import { withHashedSessions } from './hashed-sessions.ts';
import { deriveSecret } from './secrets.ts';

export const AUTH_PATH = '/api/auth';
const SESSION_MS = hours(30 * 24);
/** better-auth wants one address for the links that it makes. We have it make none. */
const BASE_URL = 'http://localhost';

export type BrowserSession = { id: string; userId: string; viaLink: boolean };

export type Auth = {
  /** `Set-Cookie` values for the response, or null when either is wrong. */
  signIn(credentials: { email: string; password: string }): Promise<string[] | null>;
  /** For a person who has proved who they are with a one-time link. */
  openLinkSession(userId: string): Promise<string[]>;
  findSession(cookie: string): Promise<{ session: BrowserSession | null; cookies: string[] }>;
  signOut(cookie: string): Promise<string[]>;
};

const linkSessions = {
  id: 'link-sessions',
  endpoints: {
    openLinkSession: createAuthEndpoint(
      '/link-session',
      { method: 'POST', body: z.object({ userId: z.string() }), metadata: { SERVER_ONLY: true } },
      async (call) => {
        const { internalAdapter } = call.context;
        const user = await internalAdapter.findUserById(call.body.userId);
        if (!user) throw call.error('NOT_FOUND');
        const session = await internalAdapter.createSession(user.id, false, { viaLink: true }, true);
        await setSessionCookie(call, { session, user });
      },
    ),
  },
} satisfies BetterAuthPlugin;

export function createAuth(prisma: PrismaClient, secret: string): Auth {
  const adapter = prismaAdapter(prisma, { provider: 'postgresql' });
  const { api, handler } = betterAuth({
    database: (options: BetterAuthOptions) => withHashedSessions(adapter(options)),
    secret,
    baseURL: BASE_URL,
    basePath: AUTH_PATH,
    telemetry: { enabled: false },
    logger: { disabled: true },
    onAPIError: { throw: true },
    emailAndPassword: { enabled: true, disableSignUp: true },
    session: {
      expiresIn: SESSION_MS / 1000,
      additionalFields: { viaLink: { type: 'boolean', defaultValue: false, input: false } },
    },
    // `limitAttempts` guards this way in with the others.
    rateLimit: { enabled: false },
    advanced: {
      // Browsers share cookies between the ports of one machine, so each Steward names its own.
      cookiePrefix: `steward-${deriveSecret(secret, 'cookie name').slice(0, 8)}`,
      ipAddress: { disableIpTracking: true },
      database: { validateSchema: false },
    },
    plugins: [linkSessions],
  });

  return {
    async signIn({ email, password }): Promise<string[] | null> {
      const response = await handler(
        new Request(`${BASE_URL}${AUTH_PATH}/sign-in/email`, {
          method: 'POST',
          headers: { 'content-type': 'application/json' },
          body: JSON.stringify({ email, password }),
        }),
      );
      if (response.status >= 500) throw new Error(`better-auth answered a sign-in with ${response.status}`);
      return response.ok ? response.headers.getSetCookie() : null;
    },
    async openLinkSession(userId): Promise<string[]> {
      const { headers } = await api.openLinkSession({ body: { userId }, returnHeaders: true });
      return headers.getSetCookie();
    },
    async findSession(cookie): ReturnType<Auth['findSession']> {
      const { response, headers } = await api.getSession({ headers: new Headers({ cookie }), returnHeaders: true });
      return { session: response?.session ?? null, cookies: headers.getSetCookie() };
    },
    async signOut(cookie): Promise<string[]> {
      const { headers } = await api.signOut({ headers: new Headers({ cookie }), returnHeaders: true });
      return headers.getSetCookie();
    },
  };
}
