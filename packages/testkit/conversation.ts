import { type Step, say } from './steps.ts';

type Content = string | { type: string; text?: string; content?: Content; tool_use_id?: string; is_error?: boolean }[];

/** The body of a Messages request, as far as tests look at it. */
export type ModelRequest = {
  model: string;
  output_config?: { effort?: string };
  stream?: boolean;
  system?: Content;
  tools?: { name: string }[];
  messages: { role: string; content: Content }[];
  safeguards?: object[];
  metadata?: { user_id?: string };
};

const blocksOf = (content: Content = []): Exclude<Content, string> =>
  typeof content === 'string' ? [{ type: 'text', text: content }] : content;

const textOf = (content?: Content): string =>
  blocksOf(content)
    .map((block) => block.text ?? '')
    .join('\n');

const userBlocks = (request: ModelRequest): Exclude<Content, string> =>
  request.messages.filter(({ role }) => role === 'user').flatMap(({ content }) => blocksOf(content));

const withoutReminders = (text: string): string =>
  text.replace(/<system-reminder>[\s\S]*?<\/system-reminder>/g, '').trim();

/** What the CLI says in the user's name. */
const NOT_TYPED =
  /^(?:\[Request interrupted|<(?:task-notification|command-|local-command)|Continue from where you left off\.$)/;

const userTexts = (request: ModelRequest): string[] =>
  userBlocks(request)
    .map((block) => withoutReminders(block.text ?? ''))
    .filter(Boolean);

/** The script and the record of every session whose user messages contain one marker. */
export class Conversation {
  readonly marker: string;
  /** Every main-loop request, the CLI's retries included. */
  readonly requests: ModelRequest[] = [];
  /** Each prompt that was submitted, once, in order. */
  readonly prompts: string[] = [];
  /** The text of each tool result, once, in order. */
  readonly toolResults: string[] = [];
  #steps: Step[] = [];
  #promptsBySession = new Map<string, string[]>();
  #answeredCalls = new Set<string>();
  #fault: Step | null = null;

  constructor(marker: string) {
    this.marker = marker;
  }

  /** Adds steps after those that are left. */
  script(...steps: Step[]): this {
    this.#steps.push(...steps);
    return this;
  }

  /** Drops the steps that are left for these. */
  replace(...steps: Step[]): this {
    this.#steps = steps;
    return this;
  }

  owns(request: ModelRequest): boolean {
    return userBlocks(request).some((block) => block.text?.includes(this.marker));
  }

  /** A fault lasts until a request brings something new, so the CLI's retries and fallbacks use up no step. */
  answer(request: ModelRequest): Step {
    this.requests.push(request);
    const news = this.#notePrompts(request) + this.#noteToolResults(request);
    if (this.#fault && news === 0) return this.#fault;
    const step = this.#steps.shift() ?? say('Done.');
    this.#fault = step.kind === 'error' || step.ending === 'cut' ? step : null;
    return step;
  }

  #notePrompts(request: ModelRequest): number {
    const session = request.metadata?.user_id ?? '';
    const known = this.#promptsBySession.get(session) ?? [];
    const prompts = userTexts(request).filter((text) => !NOT_TYPED.test(text));
    const firstNew = prompts.findIndex((prompt, index) => prompt !== known[index]);
    const fresh = firstNew < 0 ? [] : prompts.slice(firstNew);
    this.#promptsBySession.set(session, prompts);
    this.prompts.push(...fresh);
    return fresh.length;
  }

  #noteToolResults(request: ModelRequest): number {
    const before = this.toolResults.length;
    for (const { tool_use_id: call, content } of userBlocks(request)) {
      if (!call || this.#answeredCalls.has(call)) continue;
      this.#answeredCalls.add(call);
      this.toolResults.push(withoutReminders(textOf(content)));
    }
    return this.toolResults.length - before;
  }
}
