/** Digests as a message. */
import {
  AWAY_TITLE,
  boardPath,
  DIGEST_SECTIONS,
  describeReceipt,
  describeSpend,
  describeWindow,
  digestLinePath,
  digestPath,
  hasLines,
  QUIET_DIGEST,
  STANDING_TITLE,
  standingLines,
  standingPath,
} from '@steward/core';
import type { DigestView } from '@steward/protocol';
import type { Line, Message } from '../notify/message.ts';

/** Of each list. A phone shows about this much, and the rest is a tap away. */
const MOST_LINES = 10;

function listOf(
  heading: string,
  entries: { title: string; href: string; text: string }[],
  unlisted: number,
  href: string,
): Line[] {
  const shown = entries
    .slice(0, MOST_LINES)
    .map(({ title, href, text }) => ['• ', { text: title, href }, ` · ${text}`]);
  const more = entries.length + unlisted - shown.length;
  const rest = more > 0 ? [[{ text: `and ${more} more`, href }]] : [];
  return shown.length === 0 ? [] : [[], [{ text: heading, strong: true }], ...shown, ...rest];
}

function linesOf(digest: DigestView, origin: string, zone: string): Line[] {
  const { id, kind, project, summary } = digest;
  const href = origin + (id ? digestPath(id) : '/?digest=today');
  const title = kind === 'away' ? AWAY_TITLE : digest.preview ? 'The day so far' : 'Digest';
  const lists = DIGEST_SECTIONS.flatMap(([key, heading]): Line[] => {
    const entries = digest[key].map((line) => ({
      title: line.number === null ? line.title : `#${line.number} ${line.title}`,
      href: origin + digestLinePath(project, line),
      text: line.text,
    }));
    return listOf(heading, entries, digest.more[key], href);
  });
  const duties = standingLines(digest).map((line) => ({ ...line, href: origin + standingPath(project, line.dutyId) }));
  const body = [...lists, ...listOf(STANDING_TITLE, duties, 0, href)];
  return [
    [
      { text: title, href, strong: true },
      ' · ',
      { text: project.name, href: origin + boardPath(project), strong: true },
      ` · ${describeWindow(digest, zone)}`,
    ],
    ...(summary ? [[summary]] : []),
    ...(hasLines(digest) ? [] : [[QUIET_DIGEST]]),
    ...(body.length > 0 ? [...body, []] : []),
    [{ text: 'Spend', strong: true }, ` · ${describeSpend(digest.spend)}`],
    [describeReceipt(digest.receipt)],
  ];
}

export const digestLines = (digests: DigestView[], origin: string, zone: string): Line[] =>
  digests.flatMap((digest, index) => [...(index > 0 ? [[]] : []), ...linesOf(digest, origin, zone)]);

/** No lines are no news, unless a duty needs a person, or the runner that would have brought them is out of touch. */
const isEmpty = (digest: DigestView): boolean =>
  !hasLines(digest) &&
  !digest.standing?.some(({ chip }) => chip.tone === 'needs_you') &&
  !digest.receipt.unwatched.some(({ cause }) => cause === 'unreported');

/** Those with something to say come first, where a message that is cut keeps them. */
export function digestMessage(digests: DigestView[], origin: string, zone: string): Message {
  const ordered = digests.toSorted((a, b) => Number(isEmpty(a)) - Number(isEmpty(b)));
  return { lines: digestLines(ordered, origin, zone), excerpt: null, buttons: [], silent: digests.every(isEmpty) };
}
