/** Draws what Claude Code draws, as far as Steward's reader and a visitor need it. */
const SPINNER = '·✢✳✶✻✽';
const KEPT_ROWS = 200;

const paint = (code: string, text: string): string => `\u001b[${code}m${text}\u001b[0m`;
const grey = (text: string): string => paint('38;5;246', text);

export type Request = { command: string; why: string };

function wrap(text: string, width: number): string[] {
  const row = new RegExp(`.{1,${width}}(?= |$)|.{${width}}`, 'gu');
  return text
    .split('\n')
    .flatMap((line) => line.replace(/\p{Cc}/gu, ' ').match(row) ?? [''])
    .map((part) => part.replace(/^ (?! )/, ''));
}

export class Screen {
  draft = '';
  request: Request | null = null;
  /** When the turn began, or null at rest. */
  busySince: number | null = null;
  #rows = [
    paint('1', ' Scripted agent'),
    grey(' Part of Steward’s demo. It stands in for Claude Code, with no model.'),
  ];

  get #width(): number {
    return process.stdout.columns || 120;
  }

  prompt(text: string): void {
    this.#add('❯ ', text, '38;5;250');
  }

  reply(text: string): void {
    this.#add('● ', text);
  }

  error(text: string): void {
    this.#add('∷ ', text, '38;5;211');
  }

  summary(text: string): void {
    this.#add('✻ ', text, '38;5;246');
  }

  result(text: string): void {
    const rows = wrap(text, this.#width - 6).slice(0, 12);
    this.#rows.push(...rows.map((row, index) => grey(`${index === 0 ? '  ⎿  ' : '     '}${row}`)));
    this.draw();
  }

  draw(): void {
    const foot = this.request ? this.#panel(this.request) : this.#box();
    const rows = [...this.#rows, '', ...foot].slice(-(process.stdout.rows || 40));
    const draft = this.#draftRows();
    const [up, column] = this.request ? [3, 1] : [2, 2 + (draft.at(-1)?.length ?? 0)];
    const lines = rows.map((row) => `\u001b[2K${row}`).join('\r\n');
    process.stdout.write(`\u001b[H${lines}\u001b[J\u001b[${rows.length - up};${column + 1}H`);
  }

  #add(glyph: string, text: string, colour = '39'): void {
    const rows = wrap(text, this.#width - 3).map((row, index) => paint(colour, `${index === 0 ? glyph : '  '}${row}`));
    this.#rows = [...this.#rows, '', ...rows].slice(-KEPT_ROWS);
    this.draw();
  }

  #draftRows(): string[] {
    return wrap(this.draft, this.#width - 3);
  }

  #box(): string[] {
    const rule = grey('─'.repeat(this.#width));
    const elapsed = this.busySince === null ? null : Math.floor((Date.now() - this.busySince) / 1000);
    const spinner =
      elapsed === null ? [] : [paint('38;5;174', `${SPINNER[elapsed % SPINNER.length]} Working… (${elapsed}s)`), ''];
    const draft = this.#draftRows().map((row, index) => `${index === 0 ? '❯\u00a0' : '  '}${row}`);
    return [
      ...spinner,
      rule,
      ...draft,
      rule,
      grey(`  ⏸ manual mode on${elapsed === null ? '' : ' · esc to interrupt'}`),
    ];
  }

  #panel({ command, why }: Request): string[] {
    const dashes = grey('╌'.repeat(this.#width));
    return [
      paint('38;5;153', '─'.repeat(this.#width)),
      ...[` ${paint('1', 'Bash command')}`, ` ${why}`, dashes, ` ${command}`, dashes],
      ...[' Do you want to proceed?', paint('38;5;153', ' ❯ 1. Yes'), '   2. No'],
      ...['', grey(' tab to amend · esc to cancel')],
    ];
  }
}
