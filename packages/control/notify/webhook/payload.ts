/** What is posted, in each format. The JSON one holds Slack's and Discord's fields too, so it suits a look-alike of either. */
import type { Instant } from '@steward/core';
import type { WebhookFormat } from '@steward/protocol';
import { iso } from '../../store.ts';
import type { Parcel, Turn } from '../carrier.ts';
import { type Message, plainText } from '../message.ts';
import { DISCORD, NTFY, SLACK, write } from './markup.ts';
import type { Payload } from './request.ts';

const VERSION = 1;
const DISCORD_FLAGS = { noEmbeds: 1 << 2, noSound: 1 << 12 };
const NTFY_PRIORITY = { silent: '2', sound: '3' };

const TYPES: Record<Turn, string> = {
  message: 'message',
  opened: 'notification.opened',
  grew: 'notification.updated',
  changed: 'notification.updated',
  returned: 'notification.updated',
  settled: 'notification.settled',
};

const linkIn = ({ lines }: Message): string | null =>
  lines.flat().flatMap((span) => (typeof span === 'string' ? [] : (span.href ?? [])))[0] ?? null;

const forSlack = (message: Message): object => ({ text: write(message, SLACK), unfurl_links: false });

const forDiscord = (message: Message): object => ({
  content: write(message, DISCORD),
  allowed_mentions: { parse: [] },
  flags: DISCORD_FLAGS.noEmbeds | (message.silent ? DISCORD_FLAGS.noSound : 0),
});

function forNtfy(message: Message): Payload {
  const link = linkIn(message);
  const headers = {
    ...{ 'content-type': 'text/plain; charset=utf-8', title: 'Steward' },
    priority: message.silent ? NTFY_PRIORITY.silent : NTFY_PRIORITY.sound,
    ...(link && URL.canParse(link) ? { click: new URL(link).href } : {}),
  };
  return { headers, body: write(message, NTFY) };
}

function forAnyone({ message, event }: Parcel, project: string, now: Instant): object {
  const { lines, excerpt, silent } = message;
  const notificationIds = event?.notificationIds ?? [];
  return {
    ...{ version: VERSION, type: TYPES[event?.turn ?? 'message'], timestamp: iso(now) },
    data: { project, notificationIds, text: plainText(lines), url: linkIn(message), excerpt, silent },
    ...forSlack(message),
    ...forDiscord(message),
  };
}

export function payloadOf(format: WebhookFormat, parcel: Parcel, project: string, now: Instant): Payload {
  if (format === 'ntfy') return forNtfy(parcel.message);
  const body =
    format === 'json'
      ? forAnyone(parcel, project, now)
      : { slack: forSlack, discord: forDiscord }[format](parcel.message);
  return { headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) };
}
