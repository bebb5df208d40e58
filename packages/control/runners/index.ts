export { removeCheckout } from '../projects/checkouts.ts';
export { drainRunner, setRunner, undrainRunner, upgradeRunner } from './manage.ts';
export { createPairing, getPairing, pairRunner } from './pairing.ts';
export { removeRunner, revokeRunner } from './revoke.ts';
export { listRunners } from './views.ts';
