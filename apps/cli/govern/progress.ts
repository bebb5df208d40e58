/** A run as it happens, on stderr: a log that stays, and in a terminal one live line under it. */
import { styleText } from 'node:util';
import {
  describeCost,
  describeIterations,
  describeTokens,
  describeUsd,
  type GateResult,
  type LoopState,
  makerName,
  redact,
  toMicroUsd,
  type Verdict,
  type Verification,
} from '@steward/core';
import type { Progress } from '@steward/runner';
import stringWidth from 'string-width';
import { oneLine } from '../output.ts';

type Style = Parameters<typeof styleText>[0];
type Screen = Pick<NodeJS.WriteStream, 'isTTY' | 'columns'> & { write(text: string): unknown };

const SPINNER = [...'⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏'];
const FRAME_MS = 100;
const CLEAR_LINE = '\r\u001b[2K';
const LOG_COLUMNS = 160;
const OUTPUT_LINES = 6;
/** A program can print without end. Its log has the rest. */
const DEEDS_PER_TURN = 500;

const DEED_MARKS: Record<string, string> = { says: '│', runs: '$', edits: '✎', uses: '·' };
const MARKS: Record<(GateResult | Verdict)['status'], [mark: string, style: Style, word: string]> = {
  passed: ['✓', 'green', 'passed'],
  failed: ['✗', 'red', 'failed'],
  could_not_run: ['!', 'yellow', 'could not run'],
  approved: ['✓', 'green', 'approved'],
  vetoed: ['✗', 'red', 'vetoed'],
  broken: ['!', 'yellow', 'gave no verdict'],
};

export function describeSpan(ms: number): string {
  const whole = Math.round(ms / 1000);
  if (whole < 60) return `${whole < 10 ? (ms / 1000).toFixed(1) : whole} s`;
  return whole < 3600
    ? `${Math.floor(whole / 60)} min ${whole % 60} s`
    : `${Math.floor(whole / 3600)} h ${Math.floor(whole / 60) % 60} min`;
}

function clipped(text: string, columns: number): string {
  const characters = [...oneLine(redact(text.slice(0, 4 * LOG_COLUMNS)))];
  if (stringWidth(characters.join('')) <= columns) return characters.join('');
  const kept = characters.slice(0, Math.max(columns - 1, 0));
  while (kept.length > 0 && stringWidth(kept.join('')) >= columns) kept.pop();
  return `${kept.join('')}…`;
}

const joined = (...parts: (string | false | null | undefined)[]): string => parts.filter(Boolean).join(' · ');

const limitsOf = ({ limits: { iterations, runUsd, runTokens, minutes } }: LoopState): string =>
  joined(
    describeIterations(iterations),
    runUsd !== null && describeUsd(toMicroUsd(runUsd)),
    runTokens !== null && describeTokens(runTokens),
    minutes !== null && `${minutes} min`,
  );

const spentBy = ({ spend }: LoopState): string =>
  spend.totalTokens === 0 ? '' : joined(describeCost(spend), describeTokens(spend.totalTokens));

export class ProgressView {
  private readonly isLive: boolean;
  private readonly timer: NodeJS.Timeout | undefined;
  private state: LoopState | undefined;
  private doing = { text: 'Preparing', since: Date.now() };
  private deeds = 0;

  constructor(private readonly screen: Screen) {
    this.isLive = Boolean(screen.isTTY) && process.env.TERM !== 'dumb';
    if (this.isLive) this.timer = setInterval(() => this.drawLiveLine(), FRAME_MS).unref();
  }

  readonly show = (progress: Progress): void => {
    if ('state' in progress) this.state = progress.state;
    if (progress.kind === 'begun') this.heading(progress);
    if (progress.kind === 'iteration') this.iteration(progress.state);
    if (progress.kind === 'deed') this.deed(progress.deed);
    if (progress.kind === 'step') this.step(progress.line);
    if (progress.kind === 'note') this.line(`  ${this.paint('yellow', '!')} `, progress.line);
    if (progress.kind === 'verified') this.verified(progress.verification);
  };

  close(): void {
    clearInterval(this.timer);
    if (this.state) this.screen.write(this.isLive ? `${CLEAR_LINE}\n` : '\n');
  }

  private heading({ state, gates, reviews, resumed }: Extract<Progress, { kind: 'begun' }>): void {
    this.line('', `${resumed ? 'Resuming: ' : ''}${state.goal}`, 'bold');
    const checks = joined(gates.join(', ') || 'none', reviews.length > 0 && `reviewed by ${reviews.join(', ')}`);
    const rows = { maker: makerName(state.maker), gates: checks, limits: limitsOf(state), folder: state.worktree };
    for (const [label, value] of Object.entries(rows)) this.line(`  ${this.paint('dim', label.padEnd(8))}`, value);
  }

  private iteration(state: LoopState): void {
    this.doing = { text: `${makerName(state.maker)} is working`, since: Date.now() };
    this.deeds = 0;
    this.line('', '');
    const spent = spentBy(state);
    this.line(
      this.paint('bold', `Iteration ${state.attempts} of ${state.limits.iterations}`) + (spent && '  '),
      spent && `${spent} so far`,
      'dim',
    );
  }

  private deed({ kind, text }: { kind: string; text: string }): void {
    const mark = DEED_MARKS[kind];
    if (!mark || !text.trim() || ++this.deeds > DEEDS_PER_TURN) return;
    const shown =
      this.deeds === DEEDS_PER_TURN
        ? 'The rest is in this turn’s log.'
        : text.replaceAll(`${this.state?.worktree}/`, '');
    this.line(`  ${this.paint('dim', mark)} `, shown, kind === 'says' ? undefined : 'dim');
  }

  private step(text: string): void {
    this.doing = { text, since: Date.now() };
    if (!this.isLive) this.line('  › ', text);
  }

  private verified({ gates, verdicts }: Verification): void {
    for (const gate of gates) this.gate(gate);
    for (const { name, agent, status, reason } of verdicts) this.result(name, status, `${agent}: ${reason}`);
  }

  private gate({ name, status, exitCode, detail, durationMs, output }: GateResult): void {
    this.result(name, status, joined(detail ?? (exitCode ? `exit ${exitCode}` : null), describeSpan(durationMs)));
    if (status === 'passed') return;
    const lines = (output ?? '').split('\n').filter((line) => line.trim());
    for (const line of lines.slice(-OUTPUT_LINES)) this.line('      ', line, 'dim');
  }

  private result(name: string, status: keyof typeof MARKS, detail: string): void {
    const [mark, style, word] = MARKS[status];
    this.line(`  ${this.paint(style, `${mark} ${oneLine(name)} ${word}`)}  `, detail, 'dim');
  }

  private paint(style: Style | undefined, text: string): string {
    return style && text && this.isLive && !process.env.NO_COLOR
      ? styleText(style, text, { validateStream: false })
      : text;
  }

  /** `text` may be an agent's, and is made harmless. `lead` is Steward's own. */
  private line(lead: string, text: string, style?: Style): void {
    const columns = (this.isLive && this.screen.columns) || LOG_COLUMNS;
    const shown = this.paint(style, clipped(text, columns - stringWidth(lead) - 1));
    this.screen.write(`${this.isLive ? CLEAR_LINE : ''}${lead}${shown}\n`);
  }

  private drawLiveLine(): void {
    if (!this.state) return;
    const frame = SPINNER[Math.floor(Date.now() / FRAME_MS) % SPINNER.length] ?? '';
    const text = joined(this.doing.text, describeSpan(Date.now() - this.doing.since), spentBy(this.state));
    this.screen.write(
      `${CLEAR_LINE}  ${this.paint('cyan', frame)} ${this.paint('dim', clipped(text, (this.screen.columns || LOG_COLUMNS) - 5))}`,
    );
  }
}
