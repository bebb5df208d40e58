import { join } from 'node:path';
import { isListening, shortPath } from '@steward/lock';
import { gatewayUrl, SOCKET_NAME } from './gateway.ts';
import type { EmbeddedDatabase } from './supervisor.ts';

/** The database that another process is serving from `folder`, or null. Stopping it only ends the visit. */
export async function visitEmbeddedDatabase(folder: string): Promise<EmbeddedDatabase | null> {
  const sockets = shortPath(folder);
  if (await isListening(join(sockets.path, SOCKET_NAME))) {
    return { url: gatewayUrl(sockets.path), stop: async () => sockets.dispose() };
  }
  sockets.dispose();
  return null;
}
