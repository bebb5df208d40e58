/**
 * Scripted Claude Code sessions in real tmux. Each pane holds a `cat` that is named `claude`; this one process draws
 * every screen and writes every status file and transcript, as the CLI would, so that 500 of them fit on a laptop.
 */
import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { join } from 'node:path';
import type { Sandbox } from '@steward/testkit';

const [WIDTH, HEIGHT] = [120, 40];
const SPINNER = '·✢✳✶✻✽';
const SPIN_MS = 100;
/** A busy session records a reply this often. */
const REPLY_EVERY_MS = 2000;

const grey = (text: string): string => `\u001b[38;5;248m${text}\u001b[39m`;
const RULE = grey('─'.repeat(WIDTH));
const ERROR = '\u001b[38;5;211m∷ \u001b[3mAPI Error: 500 Internal server error.\u001b[0m';

export class ScriptedPane {
  readonly transcript: string;
  private readonly sessionId = randomUUID();
  private readonly tty: number;
  private readonly pid: number;
  private readonly keys: string;
  private replies = 0;

  constructor(
    private readonly sandbox: Sandbox,
    readonly name: string,
    folder: string,
  ) {
    const { env, root } = sandbox;
    this.keys = join(root, `${name}.keys`);
    this.transcript = join(env.CLAUDE_CONFIG_DIR, 'projects', 'shop', `${this.sessionId}.jsonl`);
    const size = ['-x', String(WIDTH), '-y', String(HEIGHT)];
    const agent = ['bash', '-c', 'stty raw -echo; exec -a claude cat > "$0"', this.keys];
    const open = ['new-session', '-dP', '-F', '#{pane_pid} #{pane_tty}', '-s', name, ...size, '-c', folder, ...agent];
    const [pid, tty = ''] = execFileSync('tmux', ['-u', '-f', '/dev/null', ...open], { env, encoding: 'utf8' })
      .trim()
      .split(' ');
    this.pid = Number(pid);
    this.tty = fs.openSync(tty, fs.constants.O_WRONLY | fs.constants.O_NOCTTY);
  }

  /** Gives it a status file and a transcript. Without them it has only its screen. */
  begin(status: 'busy' | 'idle'): this {
    const sessions = join(this.sandbox.env.CLAUDE_CONFIG_DIR, 'sessions');
    for (const folder of [sessions, join(this.transcript, '..')]) fs.mkdirSync(folder, { recursive: true });
    const facts = { pid: this.pid, sessionId: this.sessionId, status, startedAt: Date.now() };
    fs.writeFileSync(join(sessions, `${this.pid}.json`), JSON.stringify(facts));
    this.record({ type: 'user', origin: { kind: 'human' }, message: { content: 'Fix the parser' } });
    this.reply(status === 'idle' ? 'end_turn' : 'tool_use');
    return this;
  }

  /** Puts `bytes` of yesterday's replies before everything else. */
  giveHistory(bytes: number): this {
    fs.mkdirSync(join(this.transcript, '..'), { recursive: true });
    const block = this.lineOf(this.replyRecord('tool_use'), Date.now() - 86_400_000).repeat(500);
    for (let written = 0; written < bytes; written += block.length) fs.appendFileSync(this.transcript, block);
    return this;
  }

  reply(stopReason: 'tool_use' | 'end_turn'): void {
    this.record(this.replyRecord(stopReason));
    this.draw(stopReason === 'end_turn' ? grey('✻ Worked for 11s · done 5:29 AM') : '', stopReason === 'tool_use');
  }

  spin(frame: number): void {
    const text = `${SPINNER[frame % SPINNER.length]} Working… (${Math.floor((frame * SPIN_MS) / 1000)}s)`;
    fs.writeSync(this.tty, `\u001b7\u001b[${HEIGHT - 5};1H\u001b[2K${grey(text)}\u001b8`);
  }

  draw(lastRow: string, working: boolean, draft = ''): void {
    const steps = Array.from(
      { length: HEIGHT - 8 },
      (_, row) => `  Step ${this.replies + row}: check the next module, and what it imports.`,
    );
    const footer = grey(`  ⏸ manual mode on${working ? ' · esc to interrupt' : ''}`);
    const rows = ['● Looking at the parser.', ...steps, '', lastRow, '', RULE, `❯\u00a0${draft}`, RULE, footer];
    fs.writeSync(this.tty, `\u001b[H\u001b[2J${rows.join('\r\n')}\u001b[${HEIGHT - 2};${3 + draft.length}H`);
  }

  /** Shows an API error, echoes what is pasted, and resolves with the milliseconds until Enter arrives. */
  failUntilNudged(): Promise<number> {
    return new Promise((resolve) => {
      const shownAt = performance.now();
      const watcher = fs.watch(this.keys, () => {
        const typed = fs.readFileSync(this.keys, 'utf8');
        if (!typed.includes('\r')) return this.draw(ERROR, false, typed);
        watcher.close();
        resolve(performance.now() - shownAt);
        this.draw('', true);
      });
      this.draw(ERROR, false);
    });
  }

  close(): void {
    fs.closeSync(this.tty);
  }

  private replyRecord(stop_reason: string): object {
    this.replies += 1;
    const content = [{ type: 'text', text: 'I checked the module and its imports. '.repeat(40) }];
    const usage = { input_tokens: 1000, output_tokens: 50 };
    return {
      type: 'assistant',
      message: { id: `${this.name}-${this.replies}`, model: 'scripted', stop_reason, content, usage },
    };
  }

  private lineOf(record: object, at: number): string {
    return `${JSON.stringify({ ...record, sessionId: this.sessionId, timestamp: new Date(at).toISOString() })}\n`;
  }

  private record(record: object): void {
    fs.appendFileSync(this.transcript, this.lineOf(record, Date.now()));
  }
}

/** Keeps these panes' spinners turning and their transcripts growing, out of step, until the returned function is called. */
export function keepBusy(panes: ScriptedPane[]): () => void {
  let frame = 0;
  const timer = setInterval(() => {
    frame += 1;
    panes.forEach((pane, index) => {
      if ((frame + index) % (REPLY_EVERY_MS / SPIN_MS) === 0) pane.reply('tool_use');
      pane.spin(frame);
    });
  }, SPIN_MS);
  return () => clearInterval(timer);
}
