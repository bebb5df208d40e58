import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { Control } from '@steward/control';
import { MINI_APP_PATH } from '@steward/protocol';
import { relayPage } from './dev-pages.ts';
import { letTelegramFrame } from './guard.ts';
import { redirect, sendError } from './http.ts';
import { identify } from './sessions.ts';

const OPEN_TO_ANYONE = /^\/(sign-in|invite|sw\.js|_next\/static\/.+|[\w-]+\.(svg|png|ico|webmanifest|txt))$/;

export type Pages = {
  serve(url: URL, request: IncomingMessage, response: ServerResponse): Promise<void>;
  close(): Promise<void>;
};

type WebApp = { handle(request: IncomingMessage, response: ServerResponse): Promise<void>; close(): Promise<void> };

async function loadWebApp(dir: string | undefined, devPort: number | undefined): Promise<WebApp> {
  if (devPort) return { handle: async (...call) => relayPage(devPort, ...call), close: async () => {} };
  if (!dir) {
    return {
      handle: async (_, response) => sendError(response, 404, 'This server has no web app.'),
      close: async () => {},
    };
  }
  process.env.NEXT_TELEMETRY_DISABLED = '1';
  const { default: next } = await import('next');
  // Next takes over the upgrades of whichever server it is given, and ours are the runners'.
  const app = next({ dev: false, dir, quiet: true, httpServer: createServer() });
  await app.prepare();
  return { handle: app.getRequestHandler(), close: () => app.close() };
}

function signInFirst(url: URL): string {
  const wanted = new URL(url);
  // Next adds this when it fetches a page from another.
  wanted.searchParams.delete('_rsc');
  return `/sign-in?next=${encodeURIComponent(wanted.pathname + wanted.search)}`;
}

export async function openPages(control: Control, webDir: string | undefined, devPort?: number): Promise<Pages> {
  const { handle, close } = await loadWebApp(webDir, devPort);
  return {
    async serve(url, request, response): Promise<void> {
      const isMiniApp = url.pathname === MINI_APP_PATH;
      if (isMiniApp) letTelegramFrame(response);
      const admitted = isMiniApp || OPEN_TO_ANYONE.test(url.pathname) || (await identify(control, request, response));
      return admitted ? handle(request, response) : redirect(response, signInFirst(url));
    },
    close,
  };
}
