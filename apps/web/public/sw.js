/** Shows pushes, and a plain page when Steward is out of reach. It stores nothing, so nothing private outlasts a sign-out. */

const UNREACHABLE = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Steward cannot be reached</title>
<style>
  :root { color-scheme: light dark; font: 0.875rem/1.55 system-ui, sans-serif }
  body { display: grid; place-items: center; min-height: 100dvh; margin: 0; background: light-dark(#fff, #131417) }
  main { max-width: 22rem; padding: 1rem; text-align: center; color: light-dark(#191a1e, #ececef) }
  h1 { margin: 0; font-size: 1.25rem; font-weight: 600 }
  p { margin: 0.5rem 0 1.25rem; color: light-dark(#52555e, #aeb1b9) }
  button { padding: 0.5rem 1rem; border: 0; border-radius: 0.375rem; background: #4f52d3; color: #fff; font: inherit }
</style>
<main>
  <h1>Steward cannot be reached</h1>
  <p>Check that this device is online, and that Steward is running on its host.</p>
  <button onclick="location.reload()">Try again</button>
</main>
<script>addEventListener('online', () => location.reload())</script>
</html>`;

/** What a proxy answers when Steward is not behind it. */
const NOBODY_BEHIND = [502, 504];

const unreachable = () => new Response(UNREACHABLE, { status: 503, headers: { 'content-type': 'text/html' } });

self.addEventListener('install', () => self.skipWaiting());
self.addEventListener('activate', (event) => event.waitUntil(self.clients.claim()));

self.addEventListener('fetch', (event) => {
  const { mode, url } = event.request;
  if (mode !== 'navigate' || new URL(url).pathname.startsWith('/api/')) return;
  const pageOr = (response) => (NOBODY_BEHIND.includes(response.status) ? unreachable() : response);
  event.respondWith(fetch(event.request).then(pageOr, unreachable));
});

/** A browser ends the subscription of a site that takes a push and shows nothing. */
function newsIn(data) {
  try {
    const news = data.json();
    if (news.version === 1) return news;
  } catch {}
  return { title: 'Steward', body: 'Something may need you.', path: '/needs-you' };
}

self.addEventListener('push', (event) => {
  const { title, body, tag, silent, path } = newsIn(event.data);
  const pictures = { icon: '/icon-192.png', badge: '/icon-badge.png' };
  // One with the tag of another takes its place, and makes no new sound.
  event.waitUntil(self.registration.showNotification(title, { body, tag, silent, data: { path }, ...pictures }));
});

/** A window that shows something else is left alone, since a person may be typing in it. */
async function show(path) {
  const wanted = new URL(path, self.origin);
  const url = wanted.origin === self.origin ? wanted.href : self.origin;
  const there = (await self.clients.matchAll({ type: 'window' })).find((page) => page.url === url);
  await (there ? there.focus() : self.clients.openWindow(url));
}

self.addEventListener('notificationclick', (event) => {
  event.notification.close();
  event.waitUntil(show(event.notification.data.path));
});

async function renew({ newSubscription, oldSubscription }) {
  const { channelId } = await (await fetch('/api/v1/push')).json();
  if (!channelId) return;
  const subscription = newSubscription ?? (await self.registration.pushManager.subscribe(oldSubscription.options));
  const headers = { 'content-type': 'application/json' };
  await fetch('/api/v1/push', { method: 'PUT', headers, body: JSON.stringify(subscription) });
}

self.addEventListener('pushsubscriptionchange', (event) => event.waitUntil(renew(event)));
