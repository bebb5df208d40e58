/** Reads text as editors and shells save it. An encoding that would have to be guessed is refused. */
import { isUtf8 } from 'node:buffer';
import { createReadStream } from 'node:fs';
import { absolutePath } from './home.ts';
import { codeOf, Problem } from './problem.ts';

/** A CRLF in UTF-16 is the most that one character takes. */
const MAX_BYTES_PER_CHAR = 4;
/** A document format, or a control character other than white space and the escapes of a pasted terminal log. */
const BINARY = /^%PDF-|^\{\\rtf|[\0-\cH\cN-\cZ]/u;
const SAVE_AS_UTF8 = 'Save it as plain UTF-8 text.';

const READ_FAILURES: Record<string, string> = {
  ENOENT: 'does not exist. Check the path.',
  ENOTDIR: 'does not exist. Check the path.',
  EISDIR: 'is a folder. Name a text file.',
  EACCES: 'may not be read by this user. Check its permissions.',
};

/** Without a byte order mark, UTF-16 shows by the zero half of each Latin letter, space and line end. */
function encodingOf(bytes: Buffer): string {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return 'utf-16le';
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return 'utf-16be';
  const zeros = (parity: number): number => bytes.filter((byte, index) => byte === 0 && index % 2 === parity).length;
  if (zeros(1) > bytes.length / 4) return 'utf-16le';
  return zeros(0) > bytes.length / 4 ? 'utf-16be' : 'utf-8';
}

function decode(bytes: Buffer, name: string): string {
  const encoding = encodingOf(bytes);
  // The mark that old Windows tools end a file with is no part of its text.
  const text = new TextDecoder(encoding)
    .decode(bytes)
    .replace(/\r+\n|\r/g, '\n')
    .replace(/\cZ$/, '');
  if (BINARY.test(text)) throw new Problem(`${name} is not a plain text file. ${SAVE_AS_UTF8}`);
  if (encoding === 'utf-8' ? !isUtf8(bytes) : text.includes('\ufffd')) {
    const line = text.slice(0, text.indexOf('\ufffd')).split('\n').length;
    throw new Problem(`${name} has a character on line ${line} that is not ${encoding.toUpperCase()}. ${SAVE_AS_UTF8}`);
  }
  return text;
}

/** `-` is standard input. Reading stops at the limit, so a huge file or an endless pipe is refused at once. */
export async function readTextFile(path: string, maxChars: number): Promise<string> {
  const name = path === '-' ? 'The input' : path;
  const tooLong = new Problem(
    `${name} is longer than ${maxChars.toLocaleString('en')} characters. Shorten it, or commit it and refer to it by its path.`,
  );
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of path === '-' ? process.stdin : createReadStream(absolutePath(path))) {
      size += chunk.length;
      if (size > (maxChars + 1) * MAX_BYTES_PER_CHAR) throw tooLong;
      chunks.push(chunk);
    }
  } catch (error) {
    const code = codeOf(error);
    if (!code) throw error;
    throw new Problem(`${name} ${READ_FAILURES[code] ?? `cannot be read (${code}). Check the path.`}`);
  }
  const text = decode(Buffer.concat(chunks), name);
  if (text.trim() === '')
    throw new Problem(
      `${name} is empty. ${path === '-' ? 'Check the command that feeds it.' : 'Write the text there and save it.'}`,
    );
  if (text.length > maxChars) throw tooLong;
  return text;
}
