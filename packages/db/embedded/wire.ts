/** The framing of PostgreSQL's protocol: a type letter, a length that counts itself, and a body. */

export type Message = { type: string; body: Buffer };

const HEADER_BYTES = 5;

export function int32(value: number): Buffer {
  const bytes = Buffer.alloc(4);
  bytes.writeInt32BE(value);
  return bytes;
}

/** Strings among the parts are ended with a NUL, as the protocol has them. */
export function message(type: string, ...parts: (string | Buffer)[]): Message {
  return {
    type,
    body: Buffer.concat(parts.map((part) => (typeof part === 'string' ? Buffer.from(`${part}\0`) : part))),
  };
}

export function encode(messages: Message[]): Buffer {
  return Buffer.concat(messages.flatMap(({ type, body }) => [Buffer.from(type), int32(body.length + 4), body]));
}

/** The whole messages at the start of `bytes`, and what is left over. */
export function decode(bytes: Buffer): { messages: Message[]; rest: Buffer } {
  const messages: Message[] = [];
  let rest = bytes;
  while (rest.length >= HEADER_BYTES) {
    const end = 1 + rest.readUInt32BE(1);
    if (end < HEADER_BYTES) throw new Error('A message is shorter than its header');
    if (rest.length < end) break;
    messages.push({ type: rest.toString('latin1', 0, 1), body: rest.subarray(HEADER_BYTES, end) });
    rest = rest.subarray(end);
  }
  return { messages, rest };
}

export function takeString(bytes: Buffer): [text: string, rest: Buffer] {
  const end = bytes.indexOf(0);
  if (end < 0) throw new Error('A string in a message has no end');
  return [bytes.toString('utf8', 0, end), bytes.subarray(end + 1)];
}

export function errorResponse(severity: 'ERROR' | 'FATAL', code: string, text: string): Message {
  return message('E', `S${severity}`, `C${code}`, `M${text}`, '');
}

/** One field of an error: `C` is its code and `M` its text. */
export function errorField({ body }: Message, field: 'C' | 'M'): string | undefined {
  return body
    .toString()
    .split('\0')
    .find((part) => part.startsWith(field))
    ?.slice(1);
}
