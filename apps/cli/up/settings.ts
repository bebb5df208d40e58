/** What the environment says about the control plane. It is all read before anything starts. */
import type { ControlOptions } from '@steward/control';
import { Problem } from '../problem.ts';
import { SECRET_CHARS } from './secret.ts';

export type Addresses = Pick<ControlOptions, 'redisUrl' | 'publicUrl' | 'telegramApi' | 'billingApis' | 'pushHosts'>;

const MAKE_A_SECRET = 'the output of `openssl rand -hex 32`, the same for every server and worker';
const SHARED = {
  DATABASE_URL: 'postgresql://USER:PASSWORD@HOST/DATABASE',
  REDIS_URL: 'redis://HOST:PORT',
  STEWARD_SECRET: MAKE_A_SECRET,
};

function originFrom(env: NodeJS.ProcessEnv, name: string): string | undefined {
  const typed = env[name]?.trim();
  if (!typed) return undefined;
  const url = URL.parse(typed);
  if (url && /^https?:$/.test(url.protocol) && url.href === `${url.origin}/`) return url.origin;
  throw new Problem(`${name} must be an http or https address with no path, such as https://example.com.`);
}

export const addressesFrom = (env: NodeJS.ProcessEnv): Addresses => ({
  redisUrl: env.REDIS_URL || undefined,
  publicUrl: originFrom(env, 'STEWARD_PUBLIC_URL'),
  telegramApi: originFrom(env, 'STEWARD_TELEGRAM_API'),
  billingApis: { anthropic: originFrom(env, 'STEWARD_ANTHROPIC_API'), openai: originFrom(env, 'STEWARD_OPENAI_API') },
  pushHosts: env.STEWARD_PUSH_HOSTS?.split(',').map((host) => host.trim()),
});

export function secretFrom(env: NodeJS.ProcessEnv): string | undefined {
  const secret = env.STEWARD_SECRET?.trim();
  if (!secret || secret.length >= SECRET_CHARS) return secret || undefined;
  throw new Problem(`STEWARD_SECRET is shorter than ${SECRET_CHARS} characters. Set it to ${MAKE_A_SECRET}.`);
}

/** A server or worker has no default for these: with one of its own, each would be a Steward by itself. */
export function sharedFrom(env: NodeJS.ProcessEnv, secretFile?: string): { databaseUrl: string; secret: string } {
  // A new secret could not read the tokens that a restore or `steward up` has sealed.
  const advice = secretFile ? { ...SHARED, STEWARD_SECRET: `what ${secretFile} holds` } : SHARED;
  const missing = Object.entries(advice).filter(([name]) => !env[name]?.trim());
  const secret = secretFrom(env);
  if (missing.length === 0 && env.DATABASE_URL && secret) return { databaseUrl: env.DATABASE_URL, secret };
  const names = new Intl.ListFormat('en-GB').format(missing.map(([name]) => name));
  const steps = missing.map(([name, value]) => `Set ${name} to ${value}.`).join(' ');
  throw new Problem(
    `${names} ${missing.length > 1 ? 'are' : 'is'} not set. ${steps} On one machine, \`steward up\` needs none of this.`,
  );
}
