import { guessWebhookFormat } from '@steward/protocol';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { DISCORD, NTFY, SLACK, write } from './markup.ts';
import { outcomeOf } from './request.ts';

const href = 'https://steward.example/p/shop?card=a';
const message = (title, rest, excerpt = null) => ({ lines: [[{ text: title, href }, rest]], excerpt });
const visible = (text) => text.replaceAll('\u200b', '°');

test('text formats nothing and mentions nobody', () => {
  const hostile = message('a](x) <!channel>', ' @everyone <@1> *b* my_var', '``` <!here>');
  expect(visible(write(hostile, SLACK))).toBe(
    `<${href}|a](x) &lt;!channel&gt;> @°everyone &lt;@1&gt; °*°b* my_var\n\`\`\`\n\`°\`°\`° &lt;!here&gt;\n\`\`\``,
  );
  expect(visible(write(hostile, DISCORD)).split('\n')[0]).toBe(
    String.raw`[a\](x) \<!channel\>](<${href}>) @°everyone \<@1\> \*b\* my\_var`,
  );
});

test('a message of any length fits, and keeps its link and whole characters', () => {
  const text = fc.tuple(fc.constantFrom('a', '<', '*', '😀', '`', '\n'), fc.nat(5000)).map(([one, n]) => one.repeat(n));
  fc.assert(
    fc.property(text, text, (rest, excerpt) => {
      const [slack, discord, ntfy] = [SLACK, DISCORD, NTFY].map((markup) =>
        write(message('Card', rest, excerpt), markup),
      );
      expect([slack.length <= 4000, discord.length <= 2000, Buffer.byteLength(ntfy) < 4096]).toEqual([
        true,
        true,
        true,
      ]);
      expect([slack, discord].every((written) => written.includes(href))).toBe(true);
      expect(slack + discord + ntfy).not.toMatch(/\p{Surrogate}/u);
    }),
    { seed: 1, numRuns: 50 },
  );
});

test('the excerpt gives way first, and keeps its end', () => {
  expect(write(message('Card', ' · stuck', `${'x'.repeat(3000)}END`), DISCORD)).toMatch(
    / · stuck\n```\nx{1900,}END\n```$/,
  );
});

test('Retry-After is obeyed as seconds or as a date', () => {
  const now = Date.parse('2026-01-10T10:00:00Z');
  const pause = (status, retryAfter) => outcomeOf({ status, retryAfter }, 'host', 'id', now).forMs;
  expect([pause(429, '7'), pause(503, 'Sat, 10 Jan 2026 10:02:00 GMT'), pause(429, 'soon')]).toEqual([
    7000, 120_000, 30_000,
  ]);
});

test('the format is guessed from the host', () => {
  const hosts = ['hooks.slack.com', 'discord.com', 'ntfy.sh', 'ntfy.home.example', 'notslack.com'];
  const formats = hosts.map((host) => guessWebhookFormat(`https://${host}/a`));
  expect(formats).toEqual(['slack', 'discord', 'ntfy', 'ntfy', 'json']);
});
