import { expect, test } from 'vitest';
import { highlight } from './highlight.ts';
import { piecesOf } from './pieces.ts';
import { bodyOf, withComments } from './rows.ts';

function fileOf(...printed) {
  const lines = printed.map((line) => ({ sign: line[0], text: line.slice(1) }));
  return { path: 'cart.ts', change: 'modified', hunks: [{ oldStart: 10, newStart: 20, heading: '', lines }] };
}
const drawn = (rows) =>
  rows.slice(1).map((row) => row.comment?.text ?? row.lines.map((line) => line?.text ?? '_').join('|'));
const linesOf = (file) => bodyOf(file, false).flatMap(({ lines = [] }) => lines);
const FILE = fileOf(' a', '-b', '-c', '+B', ' d', '+e', '-f');

test('lines are numbered on their own sides, and split puts a replacement beside what it replaces', () => {
  const numbers = linesOf(FILE).map(({ oldNumber, newNumber }) => `${oldNumber ?? ''}/${newNumber ?? ''}`);
  expect(numbers).toEqual(['10/20', '11/', '12/', '/21', '13/22', '/23', '14/']);
  expect(drawn(bodyOf(FILE, true))).toEqual(['a|a', 'b|B', 'c|_', 'd|d', '_|e', 'f|_']);
});

test('a comment sits under its line, and under no other line that takes its number', () => {
  const comments = [
    { side: 'old', line: 12, code: 'c', text: 'On c' },
    { side: 'new', line: 21, code: 'what it said before', text: 'Outdated' },
  ];
  expect(drawn(withComments(bodyOf(FILE, false), comments))).toEqual(['a', 'b', 'c', 'On c', 'B', 'd', 'e', 'f']);
});

test('only the words that changed are marked, unless the whole line did', () => {
  const marked = (text, partner) =>
    piecesOf(text, undefined, partner).flatMap((piece) => (piece.changed ? piece.text : []));
  expect(marked('return total * rate;', 'return total * rats;')).toEqual(['rate']);
  expect(marked('  one', '  two')).toEqual([]);
});

test('each side is coloured as its own text, and an unknown language is left plain', () => {
  const lines = linesOf(fileOf('+/*', ' return;', '-return;', '+*/'));
  expect(lines.slice(1, 3).map((line) => highlight('cart.ts', line).find(({ text }) => text).className)).toEqual([
    'hljs-comment',
    'hljs-keyword',
  ]);
  expect(['a.unknown', 'constructor'].map((path) => highlight(path, lines[1]))).toEqual([undefined, undefined]);
});
