import { expect, test } from 'vitest';
import { isPushService } from './hosts.ts';
import { PAYLOAD_BYTES, payloadOf } from './payload.ts';

test.each([
  [true, 'https://fcm.googleapis.com/fcm/send/a'],
  [true, 'https://updates.push.services.mozilla.com/wpush/v2/a'],
  [true, 'https://web.push.apple.com/a'],
  [true, 'https://push.example/a'],
  [true, 'http://127.0.0.1:9/a'],
  [false, 'http://127.0.0.1:10/a'],
  [false, 'http://push.example/a'],
  [false, 'http://fcm.googleapis.com/a'],
  [false, 'https://fcm.googleapis.com:8443/a'],
  [false, 'https://fcm.googleapis.com.example/a'],
  [false, 'https://fcm.googleapis.com@other.example/a'],
  [false, 'not an address'],
])('it is %s that %s is a push service', (known, endpoint) => {
  expect(isPushService(endpoint, ['push.example', 'http://127.0.0.1:9', ''])).toBe(known);
});

test.each(['🌙', '\u0001', '"'])('a payload fits, however long its text of %j', (character) => {
  const text = character.repeat(5000);
  for (const href of ['http://steward/p/shop?card=a', `http://steward/p/${text}`]) {
    const payload = payloadOf({ postId: 'p', message: { lines: [[{ text, href }, text], [text]], silent: false } });
    expect(Buffer.byteLength(payload)).toBeLessThanOrEqual(PAYLOAD_BYTES);
    expect(JSON.parse(payload).body.isWellFormed()).toBe(true);
  }
});
