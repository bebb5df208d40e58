/** The bot that Steward speaks as. */
import { Api } from 'grammy';
import { unseal } from '../../access/sealed.ts';
import type { Control } from '../../control.ts';

const CALL_SECONDS = 15;

export type Bot = { id: string; username: string; api: Api };

type Stored = { botId: string; username: string; sealedToken: string };

export const apiFor = ({ telegramApi }: Control, token: string, timeoutSeconds = CALL_SECONDS): Api =>
  new Api(token, { apiRoot: telegramApi, timeoutSeconds });

/** Null when its token was sealed under another secret. */
export function openBot(control: Control, { botId, username, sealedToken }: Stored, waitSeconds = 0): Bot | null {
  const token = unseal(control.secret, sealedToken);
  return token === null ? null : { id: botId, username, api: apiFor(control, token, CALL_SECONDS + waitSeconds) };
}

/** grammY's types name a polyfill, and its code takes Node's own. */
export const forGrammy = (signal: AbortSignal): Parameters<Api['getMe']>[0] =>
  signal as unknown as Parameters<Api['getMe']>[0];

/** With a preview, Telegram would fetch any address that an agent wrote. */
export const AS_HTML = { parse_mode: 'HTML', link_preview_options: { is_disabled: true } } as const;
