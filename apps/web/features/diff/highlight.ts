/** Colours for the lines in view. This module is loaded after the diff is first drawn. */
import type { Hunk } from '@steward/core';
import { common, createLowlight } from 'lowlight';
import type { Token } from './pieces.ts';
import type { Line } from './rows.ts';

/** A block is coloured as one text, so that a comment or a string can span its lines. */
const BLOCK_LINES = 250;
const LONGEST_LINE_CHARS = 400;
const LANGUAGES = new Map([
  ['vue', 'xml'],
  ['svelte', 'xml'],
  ['htm', 'xml'],
  ['mdx', 'markdown'],
  ['gemfile', 'ruby'],
  ['rakefile', 'ruby'],
]);

const lowlight = createLowlight(common);
const coloured = new WeakMap<Hunk, Map<string, Token[][]>>();

type Node = ReturnType<typeof lowlight.highlight>['children'][number];

function tokensIn(node: Node, className?: string): Token[] {
  if (node.type === 'text') return [{ text: node.value, className }];
  if (node.type !== 'element') return [];
  return node.children.flatMap((child) => tokensIn(child, [node.properties.className].flat().join(' ')));
}

/** The other side's lines, and very long ones, are left blank so that every line keeps its place. */
function colourBlock(language: string, hunk: Hunk, start: number, leftOut: string): Token[][] {
  const texts = hunk.lines
    .slice(start, start + BLOCK_LINES)
    .map(({ sign, text }) => (sign === leftOut || text.length > LONGEST_LINE_CHARS ? '' : text));
  const lines: Token[][] = [[]];
  for (const token of lowlight.highlight(language, texts.join('\n')).children.flatMap((node) => tokensIn(node))) {
    token.text.split('\n').forEach((text, index) => {
      if (index > 0) lines.push([]);
      lines.at(-1)?.push({ ...token, text });
    });
  }
  return lines;
}

export function highlight(path: string, { hunk, index, sign, text }: Line): Token[] | undefined {
  const ending = path.toLowerCase().split(/[./]/).at(-1) ?? '';
  const language = LANGUAGES.get(ending) ?? ending;
  if (language in Object.prototype || !lowlight.registered(language)) return undefined;
  const [start, leftOut] = [index - (index % BLOCK_LINES), sign === '-' ? '+' : '-'];
  const blocks = coloured.get(hunk) ?? new Map<string, Token[][]>();
  const block = blocks.get(leftOut + start) ?? colourBlock(language, hunk, start, leftOut);
  coloured.set(hunk, blocks.set(leftOut + start, block));
  const tokens = block[index - start];
  // What is reviewed must be the code itself, whatever a grammar makes of it.
  return tokens?.map((token) => token.text).join('') === text ? tokens : undefined;
}
