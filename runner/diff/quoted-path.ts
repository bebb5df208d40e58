const ESCAPES: Record<string, string> = { a: '\x07', b: '\b', t: '\t', n: '\n', v: '\v', f: '\f', r: '\r' };

/** A path as git prints it, in ASCII, to its bytes. They need not be UTF-8, which is why `-z` will not do. */
export function unquote(printed: string): Buffer {
  if (!printed.startsWith('"')) return Buffer.from(printed);
  const bytes = printed
    .slice(1, -1)
    .replace(/\\([0-7]{3}|.)/g, (_, code: string) =>
      code.length === 3 ? String.fromCharCode(Number.parseInt(code, 8)) : (ESCAPES[code] ?? code),
    );
  return Buffer.from(bytes, 'latin1');
}

/** A name that is not UTF-8 stays as git prints it, so that two such names stay apart. */
export function readablePath(printed: string): string {
  const bytes = unquote(printed);
  return Buffer.from(bytes.toString()).equals(bytes) ? bytes.toString() : printed.slice(1, -1);
}
