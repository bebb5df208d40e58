/** Where people are told outside the web app, and what each person wants to hear there. */
import { z } from 'zod';
import { id, isoTime, line } from '../fields.ts';
import { byId, inProject, name, ok, projectRef, route } from './route.ts';

export const webhookUrl = line(2000).refine(
  (url) => /^https?:\/\//i.test(url) && URL.canParse(url),
  'must be a whole address that starts with https:// or http://',
);

export const WEBHOOK_FORMATS = ['json', 'slack', 'discord', 'ntfy'] as const;
export type WebhookFormat = (typeof WEBHOOK_FORMATS)[number];
export const WEBHOOK_FORMAT_WORDS: Record<WebhookFormat, string> = {
  json: 'JSON',
  slack: 'Slack',
  discord: 'Discord',
  ntfy: 'ntfy',
};

export function guessWebhookFormat(url: string): WebhookFormat {
  const host = URL.canParse(url) ? new URL(url).hostname : '';
  if (/(^|\.)slack(-gov)?\.com$/.test(host)) return 'slack';
  if (/(^|\.)discord(app)?\.com$/.test(host)) return /\/slack\/?(\?|$)/.test(url) ? 'slack' : 'discord';
  return /(^|\.)ntfy\./.test(host) ? 'ntfy' : 'json';
}

const channelView = z.object({
  id,
  kind: z.string(),
  name: z.string(),
  /** Null for a person's own. */
  project: projectRef.nullable(),
  /** The rest of its URL is a secret. */
  webhook: z.object({ host: z.string(), format: z.enum(WEBHOOK_FORMATS) }).nullable(),
  failing: z.object({ problem: z.string(), since: isoTime }).nullable(),
  /** How many messages it has yet to get. */
  waiting: z.number(),
  lastSentAt: isoTime.nullable(),
  /** Whether the reader may test and remove it. */
  mayManage: z.boolean(),
});
export type ChannelView = z.output<typeof channelView>;

const timeOfDay = z.string().regex(/^([01]\d|2[0-3]):[0-5]\d$/, 'must be a 24-hour time, such as 22:00');
export const quietHours = z
  .object({ from: timeOfDay, until: timeOfDay })
  .refine(({ from, until }) => from !== until, { path: ['until'], message: 'must differ from the start' });

const preferencesView = z.object({
  /** Their own, or else the server's. */
  zone: z.string(),
  quietHours: quietHours.nullable(),
  projects: z.array(projectRef.extend({ muted: z.boolean() })),
});
export type PreferencesView = z.output<typeof preferencesView>;

const newWebhook = inProject.extend({
  url: webhookUrl,
  format: z.enum(WEBHOOK_FORMATS, `must be one of: ${WEBHOOK_FORMATS.join(', ')}`).optional(),
  name: name.optional(),
  /** A webhook whose URL this one takes the place of. What waits for it is kept. */
  replaces: id.optional(),
});
export type NewWebhook = z.output<typeof newWebhook>;

export const channelRoutes = {
  channels: {
    list: route('GET', '/channels', 'List a project’s channels, or your own and all your projects’')
      .input(inProject.partial())
      .output(z.array(channelView)),
    test: route('POST', '/channels/{id}/test', 'Send a test. If it arrives, what waited for the channel follows')
      .input(byId)
      .output(ok),
    remove: route('DELETE', '/channels/{id}', 'Remove a channel, and what waits for it').input(byId).output(ok),
    addWebhook: route('POST', '/projects/{project}/webhooks', 'Add a webhook. Its signing secret is shown only now')
      .input(newWebhook)
      .output(z.object({ channel: channelView, secret: z.string() })),
    preferences: route('GET', '/me/preferences', 'Get your quiet hours and muted projects').output(preferencesView),
    setQuietHours: route('PUT', '/me/quiet-hours', 'Set the hours in which your messages make no sound')
      .input(z.object({ quietHours: quietHours.nullable() }))
      .output(preferencesView),
    mute: route('PUT', '/projects/{project}/muted', 'Mute or unmute a project in your own channels')
      .input(inProject.extend({ muted: z.boolean('must be true or false') }))
      .output(preferencesView),
  },
};
