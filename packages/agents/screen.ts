/** One row of a pane. The three strings are the same row, with what each leaves out turned into spaces. */
export type Row = {
  text: string;
  /** Without dim text, which is how CLIs draw a placeholder. */
  solid: string;
  /** Without dim text or the drawn cursor. */
  plain: string;
};

type Style = { dim: boolean; inverse: boolean };

const ESC = '\u001b';
const SEQUENCE = new RegExp(`(${ESC}\\[[0-?]*[ -/]*[@-~]|${ESC}\\][^${ESC}\u0007]*(?:\u0007|${ESC}\\\\)?)`);
const COLOUR_CODES = ['38', '48', '58'];

/** Both are far above any terminal's, and bound the work of every pattern that reads rows. */
export const MOST_ROWS = 1000;
export const MOST_COLUMNS = 2000;

function restyle(style: Style, parameters: string): void {
  const codes = parameters.split(';');
  for (let index = 0; index < codes.length; index += 1) {
    const code = codes[index] || '0';
    // A colour's own numbers would otherwise be taken for styles.
    if (COLOUR_CODES.includes(code)) index += codes[index + 1] === '5' ? 2 : 4;
    if (['0', '2', '22'].includes(code)) style.dim = code === '2';
    if (['0', '7', '27'].includes(code)) style.inverse = code === '7';
  }
}

const bounded = (row: string): string => row.slice(0, MOST_COLUMNS).trimEnd();

/** Parses the output of `capture-pane -p -e`, in which a style runs on from one row to the next. */
export function rowsOf(screen: string): Row[] {
  const style: Style = { dim: false, inverse: false };
  return screen
    .replaceAll('\u00a0', ' ')
    .split('\n')
    .slice(-MOST_ROWS)
    .map((line) => {
      let [text, solid, plain] = ['', '', ''];
      for (const piece of line.split(SEQUENCE)) {
        if (piece.startsWith(`${ESC}[`) && piece.endsWith('m')) restyle(style, piece.slice(2, -1));
        if (piece.startsWith(ESC)) continue;
        const blank = ' '.repeat(piece.length);
        text += piece;
        solid += style.dim ? blank : piece;
        plain += style.dim || style.inverse ? blank : piece;
      }
      return { text: bounded(text), solid: bounded(solid), plain: bounded(plain) };
    });
}

/** The rows without their styles, and with every other character as it is. Blank rows at the end are left out. */
export function exactRowsOf(screen: string): string[] {
  const rows = screen.split('\n').map((line) => {
    const pieces = line.split(SEQUENCE).filter((piece) => !piece.startsWith(ESC));
    return pieces.join('').replace(/(?<! ) +$/, '');
  });
  return rows.slice(0, rows.findLastIndex(Boolean) + 1).slice(-MOST_ROWS);
}

/** Rows as one line of text. Agent CLIs wrap their own text, so tmux cannot rejoin it. */
export const unwrap = (rows: string[]): string => rows.join(' ').replace(/\s+/g, ' ').trim();

/** Whether these rows are exactly this line, wrapped at a space or in the middle of a word. */
export function spell(rows: string[], line: string): boolean {
  let rest = line.trim();
  for (const row of rows.map((text) => text.trim())) {
    if (!rest.startsWith(row)) return false;
    rest = rest.slice(row.length).trimStart();
  }
  return rest === '';
}
