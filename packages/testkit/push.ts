/** A push service on loopback, with the browsers behind it. It checks VAPID (RFC 8292) and decrypts (RFC 8291) by itself. */
import { createDecipheriv, createECDH, createPublicKey, hkdfSync, randomBytes, randomUUID, verify } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';

const MOST_BYTES = 4096;

export type PushBrowser = {
  subscription: { endpoint: string; keys: { p256dh: string; auth: string } };
  /** What reached it, decrypted. */
  pushes: { text: string; headers: IncomingHttpHeaders }[];
  /** What the service answers to a push that is in order. */
  status: number;
  decrypt(body: Buffer): string;
};

export type FakePushService = {
  url: string;
  /** A browser that takes pushes only from the holder of this key. */
  subscribe(publicKey: string): PushBrowser;
  close(): Promise<void>;
};

const derive = (secret: Buffer, salt: Buffer, info: Buffer | string, bytes: number): Buffer =>
  Buffer.from(hkdfSync('sha256', secret, salt, info, bytes));

export function makePushBrowser(origin: string): PushBrowser {
  const own = createECDH('prime256v1');
  const [publicKey, auth] = [own.generateKeys(), randomBytes(16)];
  const keys = { p256dh: publicKey.toString('base64url'), auth: auth.toString('base64url') };
  return {
    ...{ subscription: { endpoint: `${origin}/push/${randomUUID()}`, keys }, pushes: [], status: 201 },
    decrypt(body): string {
      const [salt, sender, record] = [body.subarray(0, 16), body.subarray(21, 86), body.subarray(86)];
      const info = Buffer.concat([Buffer.from('WebPush: info\0'), publicKey, sender]);
      const secret = derive(own.computeSecret(sender), auth, info, 32);
      const key = derive(secret, salt, 'Content-Encoding: aes128gcm\0', 16);
      const nonce = derive(secret, salt, 'Content-Encoding: nonce\0', 12);
      const decipher = createDecipheriv('aes-128-gcm', key, nonce).setAuthTag(record.subarray(-16));
      const padded = Buffer.concat([decipher.update(record.subarray(0, -16)), decipher.final()]);
      return padded.subarray(0, padded.lastIndexOf(2)).toString();
    },
  };
}

function isFrom(publicKey: string, audience: string, authorization = ''): boolean {
  const [, header, claims = '', signature = '', named] = /^vapid t=(.+)\.(.+)\.(.+), k=(.+)$/.exec(authorization) ?? [];
  if (named !== publicKey) return false;
  const point = Buffer.from(publicKey, 'base64url');
  const [x, y] = [point.subarray(1, 33), point.subarray(33)].map((part) => part.toString('base64url'));
  const key = createPublicKey({ format: 'jwk', key: { kty: 'EC', crv: 'P-256', x, y } });
  const { aud, exp } = JSON.parse(Buffer.from(claims, 'base64url').toString());
  const [signed, bytes] = [Buffer.from(`${header}.${claims}`), Buffer.from(signature, 'base64url')];
  return (
    aud === audience && exp * 1000 > Date.now() && verify('sha256', signed, { key, dsaEncoding: 'ieee-p1363' }, bytes)
  );
}

export async function startFakePushService(): Promise<FakePushService> {
  const subscribed = new Map<string, { browser: PushBrowser; publicKey: string }>();

  function take(path: string, headers: IncomingHttpHeaders, body: Buffer): number {
    const { browser, publicKey = '' } = subscribed.get(url + path) ?? {};
    if (!browser) return 404;
    if (!isFrom(publicKey, url, headers.authorization)) return 403;
    if (!/^\d+$/.test(String(headers.ttl)) || headers['content-encoding'] !== 'aes128gcm') return 400;
    if (body.length > MOST_BYTES) return 413;
    if (browser.status < 300) browser.pushes.push({ text: browser.decrypt(body), headers });
    return browser.status;
  }

  const server = createServer(async (request, response) => {
    response.writeHead(take(request.url ?? '', request.headers, await buffer(request))).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

  return {
    url,
    subscribe(publicKey): PushBrowser {
      const browser = makePushBrowser(url);
      subscribed.set(browser.subscription.endpoint, { browser, publicKey });
      return browser;
    },
    async close(): Promise<void> {
      server.close();
      server.closeAllConnections();
      await once(server, 'close');
    },
  };
}
