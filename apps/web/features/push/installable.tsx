'use client';

import { type ReactNode, useEffect } from 'react';
import { SURFACE } from './colours.ts';

/** Registers the service worker, and colours the browser's own bars. Only HTTPS and loopback pages may have a worker. */
export function Installable(): ReactNode {
  useEffect(() => {
    // Steward works without it, and Channels says so if push is wanted.
    navigator.serviceWorker?.register('/sw.js').catch(() => {});
  }, []);
  return (
    <>
      <meta name="theme-color" media="(prefers-color-scheme: light)" content={SURFACE.light} />
      <meta name="theme-color" media="(prefers-color-scheme: dark)" content={SURFACE.dark} />
      <link rel="apple-touch-icon" href="/icon-apple.png" />
    </>
  );
}
