/** xterm.js as a display of the pane's own size. It is written only text and colours, so it has nothing to answer. */
import { COLOUR_CODE, type TerminalScreen } from '@steward/protocol';
import { Terminal } from '@xterm/xterm';

/** Agents choose their colours for a dark terminal, so it is dark in both schemes. */
export const THEME = {
  background: '#0f1012',
  foreground: '#ececef',
  cursor: '#ececef',
  selectionBackground: '#5b5ee066',
};
const FONT_PX = { readable: 11, largest: 13 };
/** A letter's width as a share of the font's size, with a little to spare. */
const LETTER_WIDTH = 0.605;
const NO_WRAPPING = '\x1b[?7l';

const mode = (number: number, isOn: boolean): string => `\x1b[?${number}${isOn ? 'h' : 'l'}`;

function paint({ rows, cursor, applicationKeys }: TerminalScreen): string {
  const text = rows.map(([at, row]) => `\x1b[${at + 1}H\x1b[0m\x1b[2K${row}`).join('');
  const place = cursor ? `\x1b[${cursor.y + 1};${cursor.x + 1}H` : '';
  return `${NO_WRAPPING}${text}${place}${mode(25, cursor !== null)}${mode(1, applicationKeys)}`;
}

/** The size of font at which the whole width shows. */
export const fittingPx = (widthPx: number, columns: number): number =>
  Math.min(Math.floor((10 * widthPx) / (columns * LETTER_WIDTH)) / 10, FONT_PX.largest);

export const readablePx = (widthPx: number, columns: number): number =>
  Math.max(fittingPx(widthPx, columns), FONT_PX.readable);

export class Display {
  readonly xterm: Terminal;
  private isBlank: boolean[] = [];
  /** Where the last row with text was, to tell whether the reader has scrolled away from it. */
  private followedPx = 0;

  constructor(
    private readonly host: HTMLElement,
    private readonly scroller: HTMLElement,
  ) {
    this.xterm = new Terminal({
      ...{ theme: THEME, fontFamily: getComputedStyle(host).fontFamily, minimumContrastRatio: 4.6 },
      ...{ scrollback: 0, disableStdin: true, altClickMovesCursor: false, rows: 12 },
    });
    this.xterm.open(host);
    this.xterm.onRender(() => this.follow());
    host.querySelector('.xterm-rows')?.removeAttribute('aria-hidden');
    // With no scrollback, xterm.js would turn these into arrow keys. They scroll the frame instead.
    for (const type of ['wheel', 'touchstart', 'touchmove'])
      host.addEventListener(type, (event) => event.stopPropagation(), { capture: true, passive: true });
  }

  draw(screen: TerminalScreen): Promise<void> {
    this.xterm.resize(screen.columns, screen.height);
    for (const [at, row] of screen.rows) this.isBlank[at] = row.replace(COLOUR_CODE, '').trim() === '';
    this.isBlank.length = screen.height;
    return new Promise((resolve) => this.xterm.write(paint(screen), resolve));
  }

  /** Read-only, it is no stop for Tab and raises no soft keyboard. */
  takeKeys(takes: boolean): void {
    this.xterm.options.disableStdin = !takes;
    if (this.xterm.textarea) this.xterm.textarea.tabIndex = takes ? 0 : -1;
    if (takes) this.xterm.focus();
  }

  /** Keeps the last row with text in view, unless the reader has scrolled up from it. */
  private follow(): void {
    const { scroller, host, xterm } = this;
    const rowPx = host.offsetHeight / xterm.rows;
    const wantedPx = Math.max(
      (this.isBlank.lastIndexOf(false) + 2) * rowPx + host.offsetTop - scroller.clientHeight,
      0,
    );
    const reachablePx = Math.min(wantedPx, scroller.scrollHeight - scroller.clientHeight);
    if (reachablePx !== this.followedPx && scroller.scrollTop >= this.followedPx - rowPx)
      scroller.scrollTop = reachablePx;
    this.followedPx = reachablePx;
  }
}
