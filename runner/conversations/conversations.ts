/**
 * Every conversation on this host. A turn takes no place among the rounds and is not held by Pause, so it starts at once.
 * A reply is written with the end of its turn and handed on after, so a crash can repeat it under the same id and never lose it.
 */
import { join } from 'node:path';
import { CONVERSATION_LIMITS, commandIn, LIMITS, redact, resultOf } from '@steward/core';
import type { Utterance } from '@steward/protocol';
import { isAtDesk, writeReply } from '../desk/replies.ts';
import { messageOf } from '../host/problem.ts';
import type { Parts } from '../parts.ts';
import { type WorldHere, worldOf } from '../world/world.ts';
import { obey } from './commands.ts';
import { type Conversation, ConversationStore, type Input, type Reply } from './store.ts';
import { agentsFor, promptOf, runTurn } from './turn.ts';

const REMEMBERED_MESSAGES = 200;
const UNSTORABLE = /[\0\p{Surrogate}]/gu;

const NO_WORLD = 'This project is no longer the world in its runner’s runner.yaml.';
const TOO_MANY = `This runner has ${CONVERSATION_LIMITS.conversations} conversations, which is the limit. Use one of those.`;

type Running = { abort: AbortController; steer: ((text: string) => void) | null; over: Promise<void> };

/** Its end is kept too, since that is where Steward says what became of the edits. */
function forPeople(text: string): string {
  const whole = redact(text);
  const cut =
    whole.length > LIMITS.messageChars
      ? `${whole.slice(0, LIMITS.messageChars - 1010)}\n[…]\n${whole.slice(-1000)}`
      : whole;
  return cut.replace(UNSTORABLE, '');
}

const replyTo = (id: string, inputs: Input[], text: string): Reply => ({
  ...{ id, at: Date.now(), text: forPeople(text) },
  answers: inputs.flatMap(({ ref }) => ref ?? []),
});

export class Conversations {
  readonly store: ConversationStore;
  private readonly running = new Map<string, Running>();
  private isStopped = false;

  constructor(
    private readonly parts: () => Parts,
    stateFolder: string,
  ) {
    this.store = new ConversationStore(join(stateFolder, 'conversations'));
  }

  /** Returns once it is on disk. Hearing it again does nothing. `ref` is what its reply will name it by. */
  hear({ id, conversationId, projectId, by, text, operates }: Omit<Utterance, 'at'>, ref = id): void {
    const [world, conversation] = [worldOf(this.parts()), this.store.get(conversationId)];
    const input = { id, ref, by, text };
    if (conversation.heard.includes(id)) return;
    const isOneTooMany =
      !this.store.has(conversationId) && this.store.all().length >= CONVERSATION_LIMITS.conversations;
    if (world?.projectId !== projectId || isOneTooMany) {
      this.send(conversationId, projectId, replyTo(id, [input], isOneTooMany ? TOO_MANY : NO_WORLD));
      return;
    }

    const heard = [...conversation.heard, id].slice(-REMEMBERED_MESSAGES);
    const { turn } = this.store.change(conversationId, () => ({
      heard,
      ...this.taking(world, conversation, input, operates),
    }));
    const running = this.running.get(conversationId);
    if (turn?.ended?.as === 'cancelled') running?.abort.abort();
    this.tend(world, conversationId);
  }

  step(): void {
    const world = worldOf(this.parts());
    if (!world) return;
    for (const task of this.parts().tasks.all()) {
      const result = task.owner && resultOf(task);
      if (!task.owner || !result || this.store.get(task.owner).told[task.id] === result.key) continue;
      const input = { id: this.parts().duties.idFor(task.id, result.key), ref: null, by: 'Steward', text: result.text };
      this.store.change(task.owner, ({ told, waiting }) => ({
        told: { ...told, [task.id]: result.key },
        waiting: [...waiting, input],
      }));
    }
    for (const { id } of this.store.all()) this.tend(world, id);
  }

  /** The conversation whose agent is at work on this turn. */
  ofTurn(turnId: string): Conversation | undefined {
    return this.store.all().find(({ turn }) => turn?.id === turnId && !turn.ended);
  }

  async stop(): Promise<void> {
    this.isStopped = true;
    for (const { abort } of this.running.values()) abort.abort();
    await Promise.all([...this.running.values()].map(({ over }) => over));
  }

  private taking(
    world: WorldHere,
    conversation: Conversation,
    input: Input,
    operates: string[],
  ): Partial<Conversation> {
    const { waiting, turn, replies } = conversation;
    const answered = (line: string): Reply[] => [...replies, replyTo(input.id, [input], line)];
    const command = commandIn(input.text);
    if (command) {
      const { fields, line } = obey(conversation, command, agentsFor(world, null)[0]);
      return { ...fields, replies: answered(line) };
    }
    const open = [...(turn?.inputs ?? []), ...waiting];
    if (open.length >= CONVERSATION_LIMITS.waitingMessages)
      return {
        replies: answered(`${open.length} messages are waiting for an answer already. Wait for it, or /cancel.`),
      };
    // Where several people are in one turn, it may do only what all of them may.
    const isShared = open.some(({ ref }) => ref !== null);
    return {
      waiting: [...waiting, input],
      operates: isShared ? operates.filter((each) => conversation.operates.includes(each)) : operates,
    };
  }

  private tend(world: WorldHere, id: string): void {
    for (const reply of this.store.get(id).replies) {
      this.send(id, world.projectId, reply);
      this.store.change(id, ({ replies }) => ({ replies: replies.slice(1) }));
    }
    const { waiting, turn } = this.store.get(id);
    const running = this.running.get(id);
    if (running) this.steer(id, running);
    if (running || this.isStopped || this.running.size >= CONVERSATION_LIMITS.turnsAtOnce) return;
    if (!turn && waiting[0]) {
      const inputs = waiting.slice(0, CONVERSATION_LIMITS.waitingMessages);
      const begun = {
        id: this.parts().duties.idFor(id, waiting[0].id),
        startedAt: Date.now(),
        base: null,
        attempts: 0,
        boundTo: null,
        ended: null,
      };
      this.store.change(id, () => ({ waiting: waiting.slice(inputs.length), turn: { ...begun, inputs } }));
    }
    if (this.store.get(id).turn) this.start(world, id);
  }

  /** Only a person steers. A task's result waits for a turn of its own. */
  private steer(id: string, { steer }: Running): void {
    const { waiting, turn } = this.store.get(id);
    const said = waiting.filter(({ ref }) => ref !== null);
    if (!steer || !turn || turn.ended || said.length === 0) return;
    this.store.change(id, () => ({
      waiting: waiting.filter(({ ref }) => ref === null),
      turn: { ...turn, inputs: [...turn.inputs, ...said] },
    }));
    for (const input of said) steer(promptOf(input));
  }

  private start(world: WorldHere, id: string): void {
    const running: Running = { abort: new AbortController(), steer: null, over: Promise.resolve() };
    const report = (working: boolean): void =>
      this.parts().journal.append({ type: 'conversation', conversation: { id, projectId: world.projectId, working } });
    const onSteerable = (steer: Running['steer']): void => {
      running.steer = steer;
      this.steer(id, running);
    };
    const work = async (): Promise<void> => {
      report(true);
      const text = await runTurn({ world, store: this.store, id, signal: running.abort.signal, onSteerable });
      // Once the turn is gone from the store, nothing would say this after a crash.
      report(false);
      this.store.change(id, ({ turn, replies }) => ({
        turn: null,
        replies: turn && text ? [...replies, replyTo(turn.id, turn.inputs, text)] : replies,
      }));
      this.running.delete(id);
      this.tend(world, id);
    };
    this.running.set(id, running);
    running.over = work().catch((error: unknown) => {
      if (!this.isStopped)
        this.parts().log.error({ conversation: id, cause: messageOf(error) }, 'a turn failed and will go on');
      if (this.running.get(id) === running) this.running.delete(id);
    });
  }

  private send(conversationId: string, projectId: string, reply: Reply): void {
    const { journal, config } = this.parts();
    const desk = config.checkoutOf(projectId)?.world?.desk;
    if (!isAtDesk(conversationId)) journal.append({ type: 'reply', reply: { ...reply, conversationId, projectId } });
    else if (desk) writeReply(desk, { ...reply, conversationId });
  }
}
