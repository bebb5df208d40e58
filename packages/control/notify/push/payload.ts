/** A message as the service worker shows it. A lock screen is public, so the pane's text never goes along. */
import type { Parcel } from '../carrier.ts';
import { type Line, plainText } from '../message.ts';

/** What is left of a push service's 4,096 bytes after encryption. */
export const PAYLOAD_BYTES = 3993;
const TITLE_CHARS = 120;
/** More than any device shows. Even at JSON's six bytes a character, the two leave room for the path. */
const BODY_CHARS = 400;

function cut(text: string, most: number): string {
  const characters = [...text];
  return characters.length > most ? `${characters.slice(0, most - 1).join('')}…` : text;
}

const hrefOf = (span: Line[number] | undefined): string | undefined =>
  typeof span === 'object' ? span.href : undefined;

/** The title runs to the end of the first line's link. Only its path is sent: the device may know Steward by another name. */
export function payloadOf({ postId, replaces, event, message: { lines, silent } }: Parcel): string {
  const [first = [], ...rest] = lines;
  const link = first.findIndex(hrefOf);
  const titleEnd = link < 0 ? first.length : link + 1;
  const body = plainText([first.slice(titleEnd), ...rest].filter((line) => line.length > 0));
  const { pathname, search } = new URL(hrefOf(first[link]) ?? '/notifications', 'http://steward');
  // What takes another's place makes no sound, and news that was over before it was told must make one if it comes back.
  const tag = replaces === null && event?.turn === 'settled' ? `${postId}:over` : postId;
  const shown = {
    ...{ version: 1, tag, silent },
    title: cut(plainText([first.slice(0, titleEnd)]), TITLE_CHARS),
    body: cut(body.replace(/^ · /, '').trim(), BODY_CHARS),
  };
  const payload = JSON.stringify({ ...shown, path: pathname + search });
  return Buffer.byteLength(payload) <= PAYLOAD_BYTES ? payload : JSON.stringify({ ...shown, path: '/notifications' });
}
