import { createHmac, randomBytes } from 'node:crypto';
import { type ChannelView, guessWebhookFormat, type NewWebhook } from '@steward/protocol';
import type { Caller } from '../../access/caller.ts';
import { enterProject } from '../../access/roles.ts';
import { seal } from '../../access/sealed.ts';
import { recordProjectActivity } from '../../activity/record.ts';
import type { Control } from '../../control.ts';
import { Refusal } from '../../refusal.ts';
import { changeProject, type Store } from '../../store.ts';
import { addChannel } from '../channels.ts';
import { viewChannels } from '../manage.ts';
import type { Address } from './address.ts';
import { isOffLimits, OFF_LIMITS } from './guard.ts';
import { SECRET_PREFIX } from './request.ts';

async function move(tx: Store, projectId: string, id: string, place: string): Promise<void> {
  const webhooks = await tx.channel.findMany({ where: { projectId, kind: 'webhook' } });
  if (!webhooks.some((each) => each.id === id)) {
    throw new Refusal('NOT_FOUND', `This project has no webhook ${id} to replace. Check its list of channels.`);
  }
  const other = webhooks.find((each) => each.id !== id && each.place === place);
  if (other) throw new Refusal('CONFLICT', `${other.name} has that URL already. Remove one of the two instead.`);
  await tx.channel.update({ where: { id }, data: { place } });
}

/** The same URL again is the same channel, with a new secret and the format that is given now. */
export async function addWebhook(
  control: Control,
  caller: Caller,
  input: NewWebhook,
): Promise<{ channel: ChannelView; secret: string }> {
  const { id: projectId, name: project } = await enterProject(control.prisma, caller, input.project, 'administrator');
  const { href, host, hostname } = new URL(input.url);
  if (isOffLimits(hostname)) throw new Refusal('BAD_REQUEST', `${host} ${OFF_LIMITS}. Give another URL.`);
  const { name = host, format = guessWebhookFormat(href) } = input;
  const secret = SECRET_PREFIX + randomBytes(32).toString('base64');
  const sealed = { sealedUrl: seal(control.secret, href), sealedSecret: seal(control.secret, secret) };
  const address: Address = { project, host, format, ...sealed };
  const place = createHmac('sha256', control.secret).update(`webhook ${href}`).digest('base64url');

  return changeProject(control.prisma, projectId, async (tx) => {
    if (input.replaces) await move(tx, projectId, input.replaces, place);
    const { zone } = await tx.user.findUniqueOrThrow({ where: { id: caller.id } });
    const { id } = await addChannel(tx, { kind: 'webhook', projectId, name, address, place, zone });
    await recordProjectActivity(tx, projectId, 'settings', `Channel added: ${name}`, caller.name);
    const [channel] = await viewChannels(tx, caller, { id });
    if (!channel) throw new Refusal('NOT_FOUND', `You are no longer a member of ${project}.`);
    return { channel, secret };
  });
}
