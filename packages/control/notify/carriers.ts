import type { Channel } from '@steward/db';
import type { Carrier } from './carrier.ts';
import { pushCarrier } from './push/carrier.ts';
import { telegramCarrier } from './telegram/carrier.ts';
import { webhookCarrier } from './webhook/carrier.ts';

const CARRIERS: Record<string, Carrier> = { push: pushCarrier, telegram: telegramCarrier, webhook: webhookCarrier };

export function carrierOf({ kind }: Channel): Carrier {
  const carrier = CARRIERS[kind];
  if (!carrier) throw new Error(`No carrier is called ${kind}`);
  return carrier;
}
