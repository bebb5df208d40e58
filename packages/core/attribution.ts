/** `author` and `committer` are `Name <email>`. */
export type CommitText = { message: string; author?: string; committer?: string };

/** Real attribution is far shorter, so only this much of a line is read. */
const LINE_CHARS = 500;

const CLAUDE_ADDRESS =
  /^(?:(?:no-?reply|claude(?:-code)?)@(?:anthropic\.com|claude\.(?:ai|com))|(?:\d+\+)?claude(?:-code)?\[bot\]@.+)$/i;
const PRODUCT_NAME =
  /^(?:anthropic )?claude(?:[ -]code)?\[bot\]|^(?:anthropic )?claude[ -](?:code|ai|opus|sonnet|haiku|fable|\d+)\b/i;
const BARE_NAME = /^(?:claude|anthropic|anthropic claude|claude \(anthropic\))$/i;

/** Squash messages indent, quote or bullet the lines of the commits that they gather. */
const LEADING_MARKS = /^[^\p{L}\p{N}"'`]+/u;
const CREDIT_TRAILER = /^(?:[a-z-]+[- ](?:by|with)|(?:co-?)?author)\s*:(.*)$/i;
const SESSION_TRAILER = /^claude-session(?:-id|-url)?\s*:\s*\S+$/i;
const SESSION_LINK = /^(?:[a-z -]+:\s*)?https?:\/\/claude\.ai\/code\/session_\S+$/i;
const GENERATED_LINE =
  /^(?:generated|created|written|made|built|co-authored) (?:with|by|using|via) \[?claude(?: code\b|\]|\.?$)/i;

/** Claude is also a first name: with an address of its own, it takes a product's name to be the model. */
function isClaude(identity: string): boolean {
  const [name = '', address = ''] = identity.split(/[<>]/, 2).map((part) => part.trim());
  if (CLAUDE_ADDRESS.test(address || name) || PRODUCT_NAME.test(name)) return true;
  return BARE_NAME.test(name) && (address === '' || /@anthropic\.com$/i.test(address));
}

function isAttribution(line: string): boolean {
  const text = line.replace(LEADING_MARKS, '');
  const credited = CREDIT_TRAILER.exec(text)?.[1];
  if (credited !== undefined && isClaude(credited)) return true;
  return SESSION_TRAILER.test(text) || SESSION_LINK.test(text) || GENERATED_LINE.test(text);
}

/** The first line of a commit that credits Claude, or null. Prose that only mentions such a line is not one. */
export function attributionIn({ message, author, committer }: CommitText): string | null {
  const lines = message.split(/[\r\n]/).map((line) => line.trim().slice(0, LINE_CHARS));
  const line = lines.find(isAttribution);
  if (line) return line;
  if (author && isClaude(author)) return `Author: ${author}`.slice(0, LINE_CHARS);
  if (committer && isClaude(committer)) return `Committer: ${committer}`.slice(0, LINE_CHARS);
  return null;
}
