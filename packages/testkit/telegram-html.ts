/** The Bot API's HTML mode, and its way of saying no. */

export class BotApiError extends Error {
  readonly status: number;
  readonly parameters: object | undefined;

  constructor(status: number, description: string, parameters?: object) {
    super(description);
    this.status = status;
    this.parameters = parameters;
  }
}

export const badRequest = (why: string, parameters?: object): BotApiError =>
  new BotApiError(400, `Bad Request: ${why}`, parameters);

/** A message as a person sees it. */
export type Rendered = { text: string; links: { text: string; url: string }[]; bold: string[]; pre: string[] };

const TEXT_CHARS = 4096;
/** Formatting past this many entities is dropped without a word. */
const ENTITIES = 100;
const TAGS = ['a', 'b', 'strong', 'i', 'em', 'u', 's', 'code', 'pre', 'blockquote'];
const NAMED: Record<string, string> = { lt: '<', gt: '>', amp: '&', quot: '"' };

const decode = (html: string): string =>
  html.replace(/&(?:(lt|gt|amp|quot)|#(\d+));/g, (_, name, code) => NAMED[name] ?? String.fromCodePoint(Number(code)));

/** Telegram takes no address whose host lacks a dot, such as localhost. */
export const isWebAddress = (url: string): boolean => /^https?:\/\/[^/:?#]+\.[^/:?#]/.test(url);

function parse(html: string): Rendered {
  const rendered: Rendered = { text: '', links: [], bold: [], pre: [] };
  const open: { tag: string; from: number; url: string }[] = [];
  const unparsable = (why: string): BotApiError => badRequest(`can't parse entities: ${why}`);
  let entities = 0;
  for (const [token] of html.matchAll(/<[^<>]*>?|[^<]+/g)) {
    if (!token.startsWith('<')) {
      rendered.text += decode(token);
      continue;
    }
    const [, closing, tag = '', url = ''] = /^<(\/?)([a-z]+)(?: href="([^"]*)")?>$/.exec(token) ?? [];
    if (!TAGS.includes(tag)) throw unparsable(`Unsupported start tag "${token.slice(1, 20)}"`);
    if (!closing) {
      open.push({ tag, from: rendered.text.length, url: decode(url) });
      continue;
    }
    const start = open.pop();
    if (start?.tag !== tag) throw unparsable(`Unmatched end tag "${tag}"`);
    if (++entities > ENTITIES) continue;
    const text = rendered.text.slice(start.from);
    if (tag === 'a' && isWebAddress(start.url)) rendered.links.push({ text, url: start.url });
    if (tag === 'b' || tag === 'strong') rendered.bold.push(text);
    if (tag === 'pre') rendered.pre.push(text);
  }
  if (open[0]) throw unparsable(`Can't find end tag corresponding to start tag "${open[0].tag}"`);
  return rendered;
}

export function render(source: string, parseMode: string | undefined): Rendered {
  if (/\p{Surrogate}/u.test(source)) throw badRequest('text must be encoded in UTF-8');
  const rendered = parseMode === 'HTML' ? parse(source) : { text: source, links: [], bold: [], pre: [] };
  const text = rendered.text.trim();
  if (text === '') throw badRequest('message text is empty');
  if (text.length > TEXT_CHARS) throw badRequest('message is too long');
  return { ...rendered, text };
}
