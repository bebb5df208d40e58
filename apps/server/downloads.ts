/** What a work host fetches to become a runner, or a newer one. None of it is secret, so it needs no sign-in. */
import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { join } from 'node:path';
import { type Control, standingOfToken } from '@steward/control';
import { quoteWord } from '@steward/core';
import { ARCHIVE_NAME, ARCHIVE_PATH, CHECKSUM_PATH, INSTALL_SCRIPT_PATH, STANDING_PATH } from '@steward/protocol';
import { bearerOf, sendError, sendJson, serverUrlOf } from './http.ts';

export type Downloads = {
  /** Of the archive, if there is one. */
  sha256: string | null;
  serve(path: string, request: IncomingMessage, response: ServerResponse): Promise<void>;
};

const TEXT = 'text/plain; charset=utf-8';
const NOT_COMPILED = 'This Steward has no runner to hand out. Run `npm run compile`, and start it again.';

export const isDownload = (path: string): boolean =>
  [INSTALL_SCRIPT_PATH, ARCHIVE_PATH, CHECKSUM_PATH, STANDING_PATH].includes(path);

function readFiles(folder: string | undefined): { archive: Buffer; script: string; sha256: string } | null {
  if (!folder || !existsSync(join(folder, ARCHIVE_NAME))) return null;
  const archive = readFileSync(join(folder, ARCHIVE_NAME));
  const sha256 = createHash('sha256').update(archive).digest('hex');
  return { archive, sha256, script: readFileSync(join(folder, 'install.sh'), 'utf8').replace('@SHA256@', sha256) };
}

function send(response: ServerResponse, type: string, body: Buffer | string): void {
  const headers = { 'content-type': type, 'content-length': Buffer.byteLength(body), 'cache-control': 'no-store' };
  response.writeHead(200, headers).end(body);
}

/** The host goes on using the address that has just worked for it. A proxy may not say that it was https. */
function addressFor({ publicUrl }: Control, request: IncomingMessage): string {
  const used = serverUrlOf(request);
  return publicUrl && new URL(publicUrl).host === request.headers.host ? publicUrl : used;
}

/** The files are read once, so that a server hands out its own version even after a newer one is compiled beside it. */
export function openDownloads(control: Control, folder: string | undefined): Downloads {
  const files = readFiles(folder);
  return {
    sha256: files?.sha256 ?? null,
    async serve(path, request, response): Promise<void> {
      if (path === STANDING_PATH) {
        return sendJson(response, 200, { standing: await standingOfToken(control, bearerOf(request) ?? '') });
      }
      if (!files) return sendError(response, 404, NOT_COMPILED);
      if (path === ARCHIVE_PATH) return send(response, 'application/gzip', files.archive);
      if (path === CHECKSUM_PATH) return send(response, TEXT, `${files.sha256}  ${ARCHIVE_NAME}\n`);
      const script = files.script.replace('@URL@', () => quoteWord(addressFor(control, request)));
      send(response, TEXT, script);
    },
  };
}
