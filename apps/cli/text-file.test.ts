import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder } from '../../packages/db/scratch.fixture.ts';
import { readTextFile } from './text-file.ts';

const BRIEF = 'Fix the café’s login 🙂\n\n\t- keep \u001b[31mthis log\u001b[0m\n';
const utf16 = (text) => Buffer.from(text, 'utf16le');

function read(content, maxChars = 100) {
  const file = join(scratchFolder(), 'brief.md');
  writeFileSync(file, content);
  return readTextFile(file, maxChars);
}

test.each([
  ['UTF-8', BRIEF],
  ['UTF-8 with a byte order mark', `\ufeff${BRIEF}`],
  ['CRLF', BRIEF.replaceAll('\n', '\r\n')],
  ['CRLF converted twice', BRIEF.replaceAll('\n', '\r\r\n')],
  ['CR', BRIEF.replaceAll('\n', '\r')],
  ['an end-of-file mark', `${BRIEF}\u001a`],
  ['UTF-16 from PowerShell', utf16(`\ufeff${BRIEF.replaceAll('\n', '\r\n')}`)],
  ['big-endian UTF-16', utf16(`\ufeff${BRIEF}`).swap16()],
  ['UTF-16 with no mark', utf16(BRIEF)],
  ['big-endian UTF-16 with no mark', utf16(BRIEF).swap16()],
])('a brief saved as %s reads the same', async (_, content) => {
  expect(await read(content)).toBe(BRIEF);
});

test.each([
  ['in Windows-1252', Buffer.from('Title\ncafé\n', 'latin1'), 'has a character on line 2 that is not UTF-8'],
  ['in UTF-16 and cut short', utf16('\ufeffTitle').subarray(0, -1), 'line 1 that is not UTF-16LE'],
  ['an image', Buffer.from('89504e470d0a1a0a0000000d49484452', 'hex'), 'is not a plain text file'],
  ['a Word document', Buffer.from('PK\u0003\u0004\u0014\0\u0006\0 [Content_Types].xml'), 'is not a plain text file'],
  ['rich text', '{\\rtf1\\ansi Fix login}', 'is not a plain text file'],
  ['blank', '\ufeff \r\n', 'is empty'],
  ['one character too long', 'x'.repeat(101), 'is longer than 100 characters'],
])('a brief that is %s is refused', async (_, content, problem) => {
  await expect(read(content)).rejects.toThrow(problem);
});

test('the limit counts characters, however they are saved', async () => {
  expect(await read(utf16(`\ufeffx${'\r\n'.repeat(99)}`))).toHaveLength(100);
});

test('a folder, a missing file and an endless one are each refused in words', async () => {
  const folder = scratchFolder();
  await expect(readTextFile(folder, 100)).rejects.toThrow('is a folder');
  await expect(readTextFile(join(folder, 'none'), 100)).rejects.toThrow('does not exist');
  await expect(readTextFile('/dev/zero', 100)).rejects.toThrow('is longer than 100 characters');
});
