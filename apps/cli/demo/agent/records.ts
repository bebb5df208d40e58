/** The transcript, the status file and the hooks, in Claude Code's formats. */
import { spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { appendFileSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { MODEL } from '../shop/plays.ts';

type Hooks = Record<string, { hooks: { command: string }[] }[]>;
export type Call = { id: string; name: string; input: object };

export class Records {
  readonly transcript: string;
  readonly #statusFile: string;
  readonly #hooks: Hooks;
  readonly #startedAt = Date.now();
  #replies = 0;

  constructor(
    private readonly sessionId: string,
    settingsFile: string | undefined,
  ) {
    const config = process.env.CLAUDE_CONFIG_DIR ?? '';
    const [project, sessions] = [join(config, 'projects/demo-shop'), join(config, 'sessions')];
    for (const folder of [project, sessions]) mkdirSync(folder, { recursive: true });
    this.transcript = join(project, `${sessionId}.jsonl`);
    this.#statusFile = join(sessions, `${process.pid}.json`);
    this.#hooks = settingsFile ? JSON.parse(readFileSync(settingsFile, 'utf8')).hooks : {};
  }

  status(status: 'busy' | 'idle' | 'waiting'): void {
    const waitingFor = status === 'waiting' ? 'permission prompt' : undefined;
    const facts = { pid: process.pid, sessionId: this.sessionId, cwd: process.cwd(), startedAt: this.#startedAt };
    writeFileSync(`${this.#statusFile}.new`, JSON.stringify({ ...facts, status, waitingFor }));
    renameSync(`${this.#statusFile}.new`, this.#statusFile);
  }

  hook(name: string, fields: object = {}): void {
    const session = { session_id: this.sessionId, transcript_path: this.transcript, cwd: process.cwd() };
    const input = JSON.stringify({ ...session, hook_event_name: name, ...fields });
    for (const { command } of (this.#hooks[name] ?? []).flatMap(({ hooks }) => hooks)) {
      spawnSync('/bin/sh', ['-c', command], { input });
    }
  }

  prompted(prompt: string): void {
    this.hook('UserPromptSubmit', { prompt });
    this.#append({ type: 'user', origin: { kind: 'human' }, message: { role: 'user', content: prompt } });
  }

  called(name: string, input: object): Call {
    const call = { id: `toolu_${randomUUID()}`, name, input };
    this.#reply({ type: 'tool_use', ...call }, 'tool_use');
    return call;
  }

  returned({ id }: Call, content: string, fields: object = {}): void {
    const message = { role: 'user', content: [{ type: 'tool_result', tool_use_id: id, content }] };
    this.#append({ type: 'user', message, ...fields });
  }

  answered(text: string): void {
    this.#reply({ type: 'text', text }, 'end_turn');
    this.hook('Stop', { last_assistant_message: text });
  }

  failed(text: string): void {
    const message = { role: 'assistant', model: '<synthetic>', content: [{ type: 'text', text }] };
    this.#append({ type: 'assistant', isApiErrorMessage: true, error: 'server_error', message });
    this.hook('StopFailure', { error: 'server_error', last_assistant_message: text });
  }

  interrupted(): void {
    this.#append({ type: 'user', message: { role: 'user', content: '[Request interrupted by user]' } });
    this.hook('Interrupt');
  }

  #reply(block: object, stop_reason: string): void {
    this.#replies += 1;
    const usage = {
      input_tokens: 900,
      output_tokens: JSON.stringify(block).length,
      cache_read_input_tokens: 18_000 + 900 * Math.min(this.#replies, 20),
    };
    const message = { id: randomUUID(), role: 'assistant', model: MODEL, stop_reason, content: [block], usage };
    this.#append({ type: 'assistant', message });
  }

  #append(record: object): void {
    const stamp = { sessionId: this.sessionId, cwd: process.cwd(), timestamp: new Date().toISOString() };
    appendFileSync(this.transcript, `${JSON.stringify({ ...record, ...stamp })}\n`);
  }
}
