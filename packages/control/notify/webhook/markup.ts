/** A message in each service's own markup, within its limit. Text stays text: it formats nothing and mentions nobody. */
import { type Line, type Message, plainText } from '../message.ts';

const ZERO_WIDTH = '\u200b';

export type Markup = {
  text(text: string): string;
  strong(written: string): string;
  link(written: string, href: string): string;
  block(text: string): string;
  fits(written: string): boolean;
};

const withoutMentions = (text: string): string => text.replace(/@(?=everyone|here|channel|all)/gi, `@${ZERO_WIDTH}`);
const fenced = (text: string): string => `\`\`\`\n${text.replaceAll('`', `\`${ZERO_WIDTH}`)}\n\`\`\``;
const withEntities = (text: string): string =>
  withoutMentions(text).replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');

export const SLACK: Markup = {
  // Slack has no escape for these, but reads one as a mark only at the edge of a word.
  text: (text) => withEntities(text).replace(/(?<![\p{L}\p{N}])[*_~]|`/gu, `${ZERO_WIDTH}$&${ZERO_WIDTH}`),
  strong: (written) => `*${written}*`,
  link: (written, href) => `<${withEntities(href)}|${written}>`,
  block: (text) => fenced(withEntities(text)),
  fits: (written) => written.length <= 4000,
};

export const DISCORD: Markup = {
  text: (text) => withoutMentions(text).replace(/[\\*_~`|[\]<>#]|(?<=^\s*)-/gm, '\\$&'),
  strong: (written) => `**${written}**`,
  link: (written, href) => `[${written}](<${href}>)`,
  block: (text) => fenced(withoutMentions(text)),
  fits: (written) => written.length <= 2000,
};

/** ntfy turns a longer message into an attachment. */
export const NTFY: Markup = {
  text: (text) => text,
  strong: (written) => written,
  link: (written) => written,
  block: (text) => `\n${text}`,
  fits: (written) => Buffer.byteLength(written) < 4096,
};

type Content = Pick<Message, 'lines' | 'excerpt'>;

function writeWhole({ lines, excerpt }: Content, markup: Markup): string {
  const writeSpan = (span: Line[number]): string => {
    if (typeof span === 'string') return markup.text(span);
    const written = span.strong ? markup.strong(markup.text(span.text)) : markup.text(span.text);
    return span.href ? markup.link(written, span.href) : written;
  };
  return [...lines.map((line) => line.map(writeSpan).join('')), ...(excerpt ? [markup.block(excerpt)] : [])].join('\n');
}

/** The start of the lines, and with any room that is left, the end of the excerpt. */
function cutTo({ lines, excerpt }: Content, characters: number): Content {
  let room = characters;
  const kept: Line[] = [];
  for (const line of lines) {
    const spans: Line = [];
    kept.push(spans);
    for (const span of line) {
      const whole = [...(typeof span === 'string' ? span : span.text)];
      const text = whole.length > room ? `${whole.slice(0, room).join('')}…` : whole.join('');
      spans.push(typeof span === 'string' ? text : { ...span, text });
      room -= whole.length;
      if (room < 0) return { lines: kept, excerpt: null };
    }
    room = Math.max(room - 1, 0);
  }
  return { lines, excerpt: excerpt && room > 0 ? [...excerpt].slice(-room).join('') : null };
}

/** It is cut before it is escaped, so that no escape or link is cut in half. */
export function write(content: Content, markup: Markup): string {
  const whole = writeWhole(content, markup);
  if (markup.fits(whole)) return whole;
  let fitting = 0;
  let tooMany = plainText(content.lines).length + (content.excerpt?.length ?? 0) + 1;
  while (tooMany - fitting > 1) {
    const middle = Math.floor((fitting + tooMany) / 2);
    if (markup.fits(writeWhole(cutTo(content, middle), markup))) fitting = middle;
    else tooMany = middle;
  }
  return writeWhole(cutTo(content, fitting), markup);
}
