/** Relays one person's terminal. All that it stores is who took control and who let go: no screen and no key. */
import { seconds } from '@steward/core';
import { type FromViewer, id, TERMINAL_LIMITS, type TerminalEnd, type ToViewer, terminalEnd } from '@steward/protocol';
import type { Caller } from '../access/caller.ts';
import { recordActivity } from '../activity/record.ts';
import type { Control } from '../control.ts';
import { describeFault } from '../faults.ts';
import { announce } from '../live/changes.ts';
import { type Admission, admit, NO_SUCH_SESSION } from './admission.ts';
import { type Stream, streamFrom } from './streams.ts';

/** A change to the project is heard at once. Nothing announces that a person has signed out. */
const CHECK_AGAIN_MS = seconds(2);
const ROLE_CHANGED = terminalEnd('lost', 'Your role in this project has changed.');
const FAILED = terminalEnd('lost', 'Steward failed at this. Its log has the cause.');

const TOOK = 'Took control of the terminal';
const RELEASED = 'Released the terminal';

export class TerminalRelay {
  /** Resolves once nothing of it is running. Never rejects. */
  readonly finished: Promise<void>;
  private readonly stopper = new AbortController();
  private admission: Admission | null = null;
  private stream: Stream | null = null;
  private owesSeen = false;
  private hasControl = false;
  private wentIdle = false;
  /** What the runner said, in order. A status waits for its line in Activity, and a key for its status. */
  private heard = Promise.resolve();

  constructor(
    private readonly control: Control,
    private readonly caller: Caller,
    private readonly sessionId: string,
    private readonly tell: (message: ToViewer) => void,
  ) {
    this.finished = this.run()
      .catch((error: unknown) => this.fail(error))
      .then(() => this.heard)
      .then(() => this.noteControl(false, `${RELEASED} as it closed`))
      .catch((error: unknown) => this.fail(error));
  }

  receive(message: FromViewer): void {
    const isDue = { seen: this.owesSeen, take: this.admission?.mayControl && !this.hasControl };
    if (!(message.say === 'seen' || message.say === 'take' ? isDue[message.say] : this.hasControl)) return;
    if (message.say === 'seen') this.owesSeen = false;
    this.stream?.send(message);
  }

  close(end?: TerminalEnd): void {
    if (this.stopper.signal.aborted) return;
    this.stopper.abort();
    this.stream?.close();
    if (end) this.tell(end);
  }

  private async run(): Promise<void> {
    if (!id.safeParse(this.sessionId).success) return this.close(NO_SUCH_SESSION);
    const { signal } = this.stopper;
    const isOurs = (projectId: string | null): boolean => projectId === this.admission?.opening.projectId;
    const watch = this.control.changes.watch(
      ({ topic, projectId }) => topic === 'project' && isOurs(projectId),
      signal,
    );
    try {
      while (!signal.aborted) {
        const admission = await admit(this.control, this.caller, this.sessionId);
        if ('cause' in admission) this.close(admission);
        else if (!this.admission && !signal.aborted) this.open(admission);
        else if (admission.mayControl !== this.admission?.mayControl) this.close(ROLE_CHANGED);
        await watch.next(CHECK_AGAIN_MS);
      }
    } finally {
      watch.end();
    }
  }

  private open(admission: Admission): void {
    this.admission = admission;
    this.stream = streamFrom(this.control, admission.runnerId, admission.opening, (message) => {
      this.heard = this.heard.then(() => this.pass(message)).catch((error: unknown) => this.fail(error));
    });
  }

  private async pass(message: ToViewer): Promise<void> {
    if (message.say === 'ended') return this.close(message);
    if (message.say === 'screen') this.owesSeen = true;
    if (message.say === 'notice' && message.about === 'idle') this.wentIdle = true;
    if (message.say === 'status') {
      const released = this.wentIdle ? `${RELEASED} after ${TERMINAL_LIMITS.idleMinutes} idle minutes` : RELEASED;
      this.wentIdle = false;
      await this.noteControl(message.isYours, message.isYours ? TOOK : released);
    }
    if (!this.stopper.signal.aborted) this.tell(message);
  }

  private async noteControl(hasControl: boolean, text: string): Promise<void> {
    if (hasControl === this.hasControl || !this.admission?.mayControl) return;
    const { projectId } = this.admission.opening;
    const event = hasControl ? 'control_taken' : 'control_released';
    await this.control.prisma.$transaction(async (tx) => {
      await recordActivity(tx, { projectId, cardId: this.sessionId, type: 'card', event, text, by: this.caller.name });
      await announce(tx, { topic: 'tasks', projectId });
    });
    this.hasControl = hasControl;
  }

  private fail(error: unknown): void {
    this.control.log.error(describeFault(error), 'A terminal failed');
    this.close(FAILED);
  }
}
