/** The count outside the page: on the tab's icon, and on an installed app's. */
import { useEffect } from 'react';

function iconWith(count: number): string {
  const digits = count > 99 ? '99' : String(count);
  const text = `<text x="12" y="18" text-anchor="middle" font-family="system-ui,sans-serif" font-size="17" font-weight="700" fill="#fff">${digits}</text>`;
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24"><rect width="24" height="24" rx="6" fill="#d1293a"/>${text}</svg>`;
  return `data:image/svg+xml,${encodeURIComponent(svg)}`;
}

function paintIcons(count: number): void {
  for (const link of document.querySelectorAll<HTMLLinkElement>('link[rel=icon]')) {
    link.dataset.plain ??= link.href;
    const href = count > 0 ? iconWith(count) : link.dataset.plain;
    if (link.href !== href) link.href = href;
  }
}

/** `count` is undefined until it is known, which leaves what was there. */
export function useBadge(count: number | undefined): void {
  useEffect(() => {
    if (count === undefined) return;
    // A browser may forbid a badge, and the title still has the count.
    if ('setAppBadge' in navigator) navigator.setAppBadge(count).catch(() => {});
    paintIcons(count);
    // Next writes the head anew for each page.
    const observer = new MutationObserver(() => paintIcons(count));
    observer.observe(document.head, { childList: true });
    return () => observer.disconnect();
  }, [count]);
}
