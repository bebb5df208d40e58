const MASK = '[redacted]';

const SECRET_NAME = `(?:secret|token|passw(?:or)?d|passphrase|credentials?|(?:api|access|private|secret|signing|encryption)[_-]?key)`;
const VALUE = String.raw`(?:"[^"\n]{1,4096}"|'[^'\n]{1,4096}'|[^\s&]+)`;

/** Each pattern's first group, if it has one, is kept. Each starts at a word's edge or a literal, so none is quadratic. */
const SECRETS: RegExp[] = [
  /()-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----[\s\S]*?(?:-----END [A-Z ]{0,50}-----|$)/g,
  // The end of a key whose first line has scrolled away.
  /()(?<![\w+/=]\s{0,20})(?:[A-Za-z0-9+/=]{1,80}\s{1,20}){1,100}-----END [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----/g,
  /(:\/\/)[^\s/]{1,4096}(?=@)/g,
  /(\b(?:authorization|cookie)["']?[ \t]{0,8}:[ \t]{0,8}["']?)[^\n"']+/gi,
  /(\bbearer[ \t]{1,8})(?=[\w.~+/=-]{0,64}[\d_.-]\w)[\w.~+/=-]{8,}/gi,
  /()(?<![\w-])eyJ[\w-]{6,}\.[\w-]{6,}\.[\w-]*/g,
  /()(?<![\w-])(?:stw_|sk-|[sr]k_(?:live|test)_|whsec_|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|xapp-|AIza|ya29\.)[\w-]{16,}/g,
  /()\b(?:(?:npm|hf)_[A-Za-z0-9]{30,}|(?:AKIA|ASIA)[A-Z0-9]{16}\b)/g,
  /()(?<!\d)\d{8,12}:AA[\w-]{30,}/g,
  /(hooks\.slack\.com\/services\/)[\w/]+/g,
  new RegExp(String.raw`(${SECRET_NAME}(?:[_-][\w-]{1,40})?["']?[ \t]{0,8}=(?![=>])[ \t]{0,8})${VALUE}`, 'gi'),
  new RegExp(`((?<![A-Za-z])(?:KEY|PASS|PAT|AUTH|DSN)=)${VALUE}`, 'g'),
  // After a colon, prose is as likely as a secret ("Unexpected token: }"), so the value must be quoted or long.
  new RegExp(
    String.raw`(${SECRET_NAME}["']?:[ \t]{0,8})(?:"[^"\n]{4,4096}"|'[^'\n]{4,4096}'|(?=\S{0,64}[\d_-])\S{7,})`,
    'gi',
  ),
  new RegExp(String.raw`(--[\w-]{0,40}${SECRET_NAME} )(?!-)${VALUE}`, 'gi'),
];

/** Masks what has the shape of a secret. A secret with no telling shape or name gets through. */
export function redact(text: string): string {
  return SECRETS.reduce((masked, secret) => masked.replace(secret, `$1${MASK}`), text);
}

const ESC = '\u001b';
const ESCAPE_SEQUENCE = new RegExp(
  `${ESC}(?:\\[[0-?]*[ -/]*[@-~]|[\\]PX^_][^${ESC}\u0007\n]*(?:\u0007|${ESC}\\\\)?|[ -/]*[0-~])`,
  'g',
);
const UNPRINTABLE = /(?![\n\t])[\p{Cc}\p{Cs}\p{Bidi_Control}]/gu;

/** The end of a terminal's text, fit to store and show. Secrets go first, since a cut one would lose its shape. */
export function excerpt(text: string, maxChars: number): string {
  const lines = text.replace(ESCAPE_SEQUENCE, '').replace(/\r\n?/g, '\n').replace(UNPRINTABLE, '').split('\n');
  const compact = lines
    .map((line) => line.trimEnd())
    .join('\n')
    .replace(/\n{3,}/g, '\n\n');
  const whole = redact(compact).trim();
  return whole
    .slice(Math.max(0, whole.length - maxChars))
    .replace(UNPRINTABLE, '')
    .trimStart();
}
