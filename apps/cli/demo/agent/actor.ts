/** Follows a play, one turn for each prompt. Its place is kept beside the transcript, so a resumed session goes on. */
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { AFTER_DENIAL, turnAt } from '../shop/plays.ts';
import type { Call, Records } from './records.ts';
import type { Request, Screen } from './screen.ts';
import { type Step, say } from './steps.ts';
import { type ToolStep, toolFor } from './tools.ts';

/** Slow enough to watch. */
const STEP_MS = 600;
const API_ERROR = 'API Error: 529 Overloaded. This is a server-side issue, usually temporary.';
const NOTED = 'Noted, though I am scripted and can only keep to my script.';

/** `left` is what remains of a turn that was cut short. */
type Place = { opening: string; turns: number; left: Step[] };

export class Actor {
  /** Set while a permission prompt is open. */
  decide: ((approved: boolean) => void) | null = null;
  #turn: AbortController | null = null;
  readonly #placeFile: string;
  readonly #place: Place;

  constructor(
    private readonly screen: Screen,
    private readonly records: Records,
    private readonly toolsFile: string | undefined,
  ) {
    this.#placeFile = `${records.transcript}.place`;
    const isResumed = existsSync(this.#placeFile);
    this.#place = isResumed ? JSON.parse(readFileSync(this.#placeFile, 'utf8')) : { opening: '', turns: 0, left: [] };
  }

  get isBusy(): boolean {
    return this.#turn !== null;
  }

  interrupt(): void {
    this.#turn?.abort();
  }

  async hear(prompt: string): Promise<void> {
    const { screen, records } = this;
    const turn = new AbortController();
    this.#turn = turn;
    screen.busySince = Date.now();
    records.status('busy');
    records.prompted(prompt);
    screen.prompt(prompt);
    try {
      await this.#play(prompt, turn.signal);
    } catch (error) {
      if (!turn.signal.aborted) throw error;
      records.interrupted();
      screen.result('Interrupted · Send a message, and the script goes on');
    }
    this.#keepPlace();
    this.#turn = null;
    screen.busySince = null;
    records.status('idle');
    screen.draw();
  }

  async #play(prompt: string, signal: AbortSignal): Promise<void> {
    const place = this.#place;
    place.opening ||= prompt;
    if (prompt.startsWith('A note')) place.left.unshift(say(NOTED));
    else if (place.left.length === 0) place.left = turnAt(place.opening, place.turns++)(prompt);

    let lastWords = 'Done.';
    for (let step = place.left[0]; step; step = place.left[0]) {
      this.#keepPlace();
      await sleep(step.do === 'think' ? step.ms : STEP_MS, undefined, { signal });
      place.left.shift();
      if (step.do === 'die') this.#die();
      else if (step.do === 'fail') return this.#fail();
      else if (step.do === 'say') this.screen.reply(step.text);
      else if (step.do !== 'think') await this.#use(step);
      lastWords = step.do === 'say' ? step.text : lastWords;
    }
    this.records.answered(lastWords);
    this.screen.summary(`Worked for ${Math.round((Date.now() - (this.screen.busySince ?? 0)) / 1000)}s · done`);
  }

  #keepPlace(): void {
    writeFileSync(this.#placeFile, JSON.stringify(this.#place));
  }

  #die(): void {
    this.#keepPlace();
    process.kill(process.pid, 'SIGKILL');
  }

  #fail(): void {
    this.screen.error(API_ERROR);
    this.records.failed(API_ERROR);
  }

  async #use(step: ToolStep): Promise<void> {
    const { name, label, input, use } = toolFor(step, this.toolsFile);
    const call = this.records.called(name, input);
    this.screen.reply(label);
    if (step.do === 'run' && step.why) await this.#askPermission(call, { command: step.command, why: step.why });
    const output = await use();
    this.records.returned(call, output);
    this.screen.result(output);
  }

  /** A denial ends the turn, as Esc does. */
  async #askPermission(call: Call, request: Request): Promise<void> {
    const { screen, records } = this;
    const fields = { tool_name: call.name, tool_input: call.input };
    records.hook('PreToolUse', { ...fields, tool_use_id: call.id });
    records.hook('PermissionRequest', fields);
    screen.request = request;
    screen.draw();
    records.status('waiting');
    const approved = await new Promise<boolean>((resolve) => {
      this.decide = resolve;
    });
    this.decide = null;
    screen.request = null;
    records.status('busy');
    if (approved) return screen.draw();
    records.returned(call, 'The user rejected this tool use.', { toolDenialKind: 'user-rejected' });
    this.#place.left = [...AFTER_DENIAL];
    this.interrupt();
    throw new Error('Denied');
  }
}
