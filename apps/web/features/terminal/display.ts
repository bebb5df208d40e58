/** xterm.js as a display. It is written only text and colours, so it has nothing to answer. */
import type { TerminalScreen } from '@steward/protocol';
import { Terminal } from '@xterm/xterm';
import { isBlank, type Picture, withoutVoids, wrapped } from './wrap.ts';

/** Agents choose their colours for a dark terminal, so it is dark in both schemes. */
export const THEME = {
  background: '#0f1012',
  foreground: '#ececef',
  cursor: '#ececef',
  selectionBackground: '#5b5ee066',
};
const FONT_PX = { smallest: 10, narrow: 12, largest: 13 };
/** A letter's width as a share of the font's size, with a little to spare. */
const LETTER_WIDTH = 0.605;
const FEWEST_COLUMNS = 20;
const NO_WRAPPING = '\x1b[?7l';

const mode = (number: number, isOn: boolean): string => `\x1b[?${number}${isOn ? 'h' : 'l'}`;
/** Agents use these two signs, which many fonts lack or draw as emoji. */
const withCommonSigns = (row: string): string => row.replaceAll('⏵', '▸').replaceAll('⏺', '●');

/** The size of font at which the whole width shows. */
const fittingPx = (widthPx: number, columns: number): number =>
  Math.min(Math.floor((10 * widthPx) / (columns * LETTER_WIDTH)) / 10, FONT_PX.largest);

export const isTooNarrow = (widthPx: number, columns: number): boolean =>
  widthPx > 0 && fittingPx(widthPx, columns) < FONT_PX.smallest;

export class Display {
  readonly xterm: Terminal;
  private pane: Picture = { columns: 80, rows: [], cursor: null };
  private frame = { widthPx: 0, wraps: true };
  private painted: string[] = [];
  /** The last row with text, and where it was scrolled to, to tell whether the reader has left it. */
  private followed = { row: 0, px: 0 };

  constructor(
    private readonly host: HTMLElement,
    private readonly scroller: HTMLElement,
  ) {
    this.xterm = new Terminal({
      ...{ theme: THEME, fontFamily: getComputedStyle(host).fontFamily, minimumContrastRatio: 4.6 },
      ...{ scrollback: 0, disableStdin: true, altClickMovesCursor: false, rows: 1 },
    });
    this.xterm.open(host);
    this.xterm.onRender(() => this.follow());
    host.querySelector('.xterm-rows')?.removeAttribute('aria-hidden');
    // With no scrollback, xterm.js would turn these into arrow keys. They scroll the frame instead.
    for (const type of ['wheel', 'touchstart', 'touchmove'])
      host.addEventListener(type, (event) => event.stopPropagation(), { capture: true, passive: true });
  }

  /** Resolves once it shows. */
  draw({ columns, height, rows: changed, cursor, applicationKeys }: TerminalScreen): Promise<void> {
    const rows = Array.from({ length: height }, (_, at) => this.pane.rows[at] ?? '');
    for (const [at, row] of changed) if (at < height) rows[at] = withCommonSigns(row);
    this.pane = { columns, rows, cursor };
    this.paint();
    return new Promise((resolve) => this.xterm.write(mode(1, applicationKeys), resolve));
  }

  clear(): void {
    this.pane = { ...this.pane, rows: [], cursor: null };
    this.paint();
  }

  /** Where the frame is too narrow for the pane, it either `wraps` or scrolls sideways. */
  fit(widthPx: number, wraps: boolean): void {
    this.frame = { widthPx, wraps };
    this.paint();
  }

  /** Read-only, it is no stop for Tab and raises no soft keyboard. */
  takeKeys(takes: boolean): void {
    this.xterm.options.disableStdin = !takes;
    if (this.xterm.textarea) this.xterm.textarea.tabIndex = takes ? 0 : -1;
    if (takes) this.xterm.focus();
  }

  /** Keeps the last row with text in view, unless the reader has scrolled up from it. */
  follow(): void {
    const { scroller, host, xterm, followed } = this;
    const rowPx = host.offsetHeight / xterm.rows;
    const wantedPx = Math.max((followed.row + 2) * rowPx + host.offsetTop - scroller.clientHeight, 0);
    const reachablePx = Math.min(wantedPx, scroller.scrollHeight - scroller.clientHeight);
    if (reachablePx !== followed.px && scroller.scrollTop >= followed.px - rowPx) scroller.scrollTop = reachablePx;
    followed.px = reachablePx;
  }

  private paint(): void {
    const { xterm } = this;
    const pane = withoutVoids(this.pane);
    const { widthPx, wraps } = this.frame;
    if (widthPx === 0) return;
    const isNarrow = isTooNarrow(widthPx, pane.columns);
    const room = Math.max(Math.floor(widthPx / (FONT_PX.narrow * LETTER_WIDTH)), FEWEST_COLUMNS);
    const { columns, rows, cursor } = isNarrow && wraps ? wrapped(pane, room) : pane;
    xterm.options.fontSize = isNarrow ? FONT_PX.narrow : fittingPx(widthPx, columns);
    const height = Math.max(rows.length, 1);
    if (columns !== xterm.cols || height !== xterm.rows) this.painted = [];
    xterm.resize(columns, height);

    let text = NO_WRAPPING;
    for (let at = 0; at < height; at += 1) {
      const row = rows[at] ?? '';
      if (row !== this.painted[at]) text += `\x1b[${at + 1}H\x1b[0m\x1b[2K${row}`;
      this.painted[at] = row;
    }
    this.followed.row = rows.findLastIndex((row) => !isBlank(row));
    xterm.write(`${text}${cursor ? `\x1b[${cursor.y + 1};${cursor.x + 1}H` : ''}${mode(25, cursor !== null)}`);
  }
}
