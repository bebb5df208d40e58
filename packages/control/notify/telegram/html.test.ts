import fc from 'fast-check';
import { expect, test } from 'vitest';
import { render } from '../../../testkit/telegram-html.ts';
import { plainText } from '../message.ts';
import { writeMessages } from './html.ts';

const CARD = 'http://127.0.0.1:7300/p/shop?card=1&view="all"';
const shown = (lines, excerpt?) => writeMessages(lines, excerpt).map((html) => render(html, 'HTML'));

test('what people and agents write stays text', () => {
  const hostile = '<a href="https://example.com">&lt;b&gt;</a> & </pre>';
  expect(shown([[{ text: hostile, href: CARD, strong: true }, ` · ${hostile}`]], hostile)).toEqual([
    {
      text: `${hostile} · ${hostile}\n${hostile}`,
      links: [{ text: hostile, url: CARD }],
      bold: [hostile],
      pre: [hostile],
    },
  ]);
});

test('an address that Telegram would not link is written out', () => {
  const [{ text }] = shown([[{ text: 'Fix login', href: 'http://localhost:7300/p/shop' }, ' · stuck']]);
  expect(text).toBe('Fix login (http://localhost:7300/p/shop) · stuck');
});

test('a long list is cut between its lines, and keeps every link', () => {
  const lines = Array.from({ length: 400 }, (_, n) => [{ text: `${n}`, href: 'http://a.b' }, ' <']);
  const messages = shown(lines);
  expect(messages.length).toBeGreaterThan(1);
  expect(messages.map(({ text }) => text).join('\n')).toBe(plainText(lines));
  expect(messages.flatMap(({ links }) => links)).toHaveLength(400);
});

test('a long excerpt is a block in each message', () => {
  const excerpt = Array.from({ length: 300 }, (_, n) => `if (a < ${n} && b) {}`).join('\n');
  expect(
    shown([['Stuck']], excerpt)
      .flatMap(({ pre }) => pre)
      .join('\n'),
  ).toBe(excerpt);
});

test('whatever is said, Telegram takes every message, and nothing is missing', () => {
  const unit = fc.constantFrom('<', '&', '&amp;', '"', 'a', ' ', '\n', '😀', 'word ');
  const run = fc.tuple(unit, fc.constantFrom(1, 3, 499, 1500, 4096)).map(([text, times]) => text.repeat(times));
  const text = fc.array(run, { maxLength: 3 }).map((runs) => runs.join(''));
  const span = fc.oneof(text, fc.record({ text, href: fc.constant(CARD), strong: fc.boolean() }));
  const lines = fc.array(fc.array(span, { maxLength: 3 }), { maxLength: 3 });
  const ink = (words) => words.replace(/\s/g, '');
  const property = fc.property(lines, text, (rest, excerpt) => {
    const said = [['Title'], ...rest];
    const texts = shown(said, excerpt).map((message) => message.text);
    expect(ink(texts.join(''))).toBe(ink(plainText(said) + excerpt));
  });
  fc.assert(property, { seed: 1, numRuns: 150 });
});

test('half a character, or nothing at all, can still be sent', () => {
  expect([shown([['cut \ud83d']])[0].text, shown([[' ']], '\n')[0].text]).toEqual(['cut \uFFFD', '…']);
});
