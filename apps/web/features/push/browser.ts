/** This browser's side of Web Push. */
import { type NewDevice, newDevice } from '@steward/protocol';

const BROWSERS = { Edg: 'Edge', OPR: 'Opera', Firefox: 'Firefox', Chrome: 'Chrome', Safari: 'Safari' };
const SYSTEMS = {
  iPhone: 'iPhone',
  iPad: 'iPad',
  Android: 'Android',
  Windows: 'Windows',
  Macintosh: 'Mac',
  Linux: 'Linux',
};

/** "Chrome on Android". Each browser also names those that it imitates, so the order matters. */
function deviceName(): string {
  const among = (names: Record<string, string>): string | undefined =>
    Object.entries(names).find(([sign]) => navigator.userAgent.includes(sign))?.[1];
  return [among(BROWSERS) ?? 'A browser', among(SYSTEMS)].filter(Boolean).join(' on ');
}

const BLOCKED = 'Notifications are blocked for this site. Allow them in the browser’s site settings, then reload.';

/** Why push cannot be on here, and what to do about it. */
export function pushHindrance(): string | null {
  if (!isSecureContext) {
    return `Browsers allow push only over HTTPS or on localhost, and this is \`${location.origin}\`. Put Steward behind HTTPS, as \`tailscale serve\` does, and open it there. Telegram works without.`;
  }
  if ('PushManager' in window && 'serviceWorker' in navigator && 'Notification' in window) {
    return Notification.permission === 'denied' ? BLOCKED : null;
  }
  // Only Safari on an iPhone or iPad has this property.
  return 'standalone' in navigator
    ? 'Here push works only in the installed app. Choose Share, then Add to Home Screen, and open Steward from there.'
    : 'This browser has no Web Push, as in a private window. Use another, or Telegram.';
}

export async function unsubscribe(): Promise<void> {
  try {
    const worker = await navigator.serviceWorker.getRegistration();
    for (const shown of (await worker?.getNotifications()) ?? []) shown.close();
    await (await worker?.pushManager.getSubscription())?.unsubscribe();
  } catch {
    // The server has forgotten the device already, or is about to.
  }
}

/** Call it straight from a press: Safari asks for permission only then. */
export async function subscribe(applicationServerKey: string): Promise<NewDevice> {
  if ((await Notification.requestPermission()) !== 'granted') {
    throw new Error(pushHindrance() ?? 'Notifications were not allowed. Switch push on again, and choose Allow.');
  }
  try {
    await navigator.serviceWorker.register('/sw.js');
    const { pushManager } = await navigator.serviceWorker.ready;
    // One that is left over may be for another key, or dead.
    await unsubscribe();
    const subscription = await pushManager.subscribe({ userVisibleOnly: true, applicationServerKey });
    return newDevice.parse({ ...subscription.toJSON(), name: deviceName() });
  } catch {
    throw new Error('This browser could not reach its push service. Check that it is online and has push enabled.');
  }
}
