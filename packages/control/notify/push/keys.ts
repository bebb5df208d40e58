import { generateVAPIDKeys, type VapidKeys } from 'web-push';
import { seal, unseal } from '../../access/sealed.ts';
import type { Control } from '../../control.ts';

const id = 'vapid';

/** Made at first use. A pair that was sealed under another secret is of no use, and is replaced. */
export async function pushKeysOf(control: Control): Promise<VapidKeys> {
  const { prisma, secret } = control;
  const known = await prisma.pushKey.findUnique({ where: { id } });
  const privateKey = known && unseal(secret, known.sealedPrivateKey);
  if (known && privateKey) return { publicKey: known.publicKey, privateKey };

  if (known) await prisma.pushKey.deleteMany({ where: known });
  const made = generateVAPIDKeys();
  const data = { id, publicKey: made.publicKey, sealedPrivateKey: seal(secret, made.privateKey) };
  // Of two servers that make a pair at once, both use the one that was stored.
  await prisma.pushKey.createMany({ data, skipDuplicates: true });
  return pushKeysOf(control);
}
