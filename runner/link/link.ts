/** The runner's end of the link. It dials out, for ever, and nothing urgent waits for it. */
import { hostname } from 'node:os';
import { seconds } from '@steward/core';
import {
  decodeJson,
  ENTRIES_PER_BATCH,
  encodeJson,
  type FromRunner,
  fromRunner,
  LINK_MESSAGE_BYTES,
  LINK_PATH,
  LINK_VERSION,
  type Snapshot,
  type ToRunner,
  toRunner,
} from '@steward/protocol';
import pLimit from 'p-limit';
import { WebSocket } from 'ws';
import { answerPrompt } from '../approval/answer.ts';
import { answerRequest } from '../checkouts/requests.ts';
import { messageOf } from '../host/problem.ts';
import type { Parts } from '../parts.ts';
import { handleCommand } from '../tasks/commands.ts';
import { Terminals } from '../terminal/terminals.ts';
import { VitalsSender } from '../vitals/vitals.ts';
import { outdatedIn } from './backlog.ts';
import { withholdContent } from './withhold.ts';

const FIRST_REDIAL_MS = 250;
const LONGEST_REDIAL_MS = seconds(10);
const PING_MS = seconds(20);

/** `refused` is the control plane's answer to the token. */
export type LinkState = 'connected' | 'lost' | 'refused';

export class Link {
  onState: (state: LinkState) => void = () => {};
  private socket: WebSocket | null = null;
  private redial: NodeJS.Timeout | undefined;
  private redialMs = FIRST_REDIAL_MS;
  private stopped = false;
  /** The control plane's last applied entry; null when it must be sent a snapshot. */
  private applied: number | null = null;
  /** False until the welcome, and while a batch waits for its acknowledgement. */
  private maySend = false;
  /** Nothing is reported before them, since a project may have stopped shipping content while the link was down. */
  private hasFreshSettings = false;
  /** Of what was waiting at the welcome. */
  private outdated = new Set<number>();
  private readonly commandsInOrder = pLimit(1);
  /** A move waits for the task remote, and must not keep a Stop waiting too. */
  private readonly movesInOrder = pLimit(1);
  private readonly terminals: Terminals;
  private readonly vitals: VitalsSender;

  constructor(
    private readonly parts: Parts,
    private readonly url: string,
    private readonly token: string,
    private readonly onSettings: () => void,
  ) {
    parts.journal.onAppend = () => this.report();
    this.vitals = new VitalsSender(parts, (vitals) => this.send({ type: 'vitals', vitals }));
    this.terminals = new Terminals(parts, (streamId, message) => this.send({ type: 'stream', streamId, message }));
  }

  dial(): void {
    const socket = new WebSocket(new URL(LINK_PATH, this.url.replace(/^http/, 'ws')), {
      headers: { authorization: `Bearer ${this.token}` },
      maxPayload: LINK_MESSAGE_BYTES,
      handshakeTimeout: PING_MS,
    });
    this.socket = socket;
    let answered = true;
    const ping = setInterval(() => {
      if (!answered) socket.terminate();
      else if (socket.readyState === WebSocket.OPEN) socket.ping();
      answered = false;
    }, PING_MS);

    socket.on('pong', () => {
      answered = true;
    });
    socket.on('open', () => {
      this.send({ type: 'hello', version: LINK_VERSION, journalId: this.parts.journal.id, host: hostname() });
    });
    socket.on('message', (data) => {
      this.receive(socket, String(data)).catch((error: unknown) => {
        this.parts.log.error({ cause: messageOf(error) }, 'could not handle a message from the control plane');
        socket.terminate();
      });
    });
    socket.on('error', (error) => {
      if (error.message.endsWith('response: 401')) this.onState('refused');
      if (!this.stopped) this.parts.log.warn({ cause: error.message }, 'the link to the control plane failed');
    });
    socket.on('close', () => {
      clearInterval(ping);
      this.onState('lost');
      this.terminals.closeAll();
      this.vitals.stop();
      this.maySend = false;
      this.hasFreshSettings = false;
      if (this.stopped) return;
      this.redial = setTimeout(() => this.dial(), this.redialMs);
      this.redialMs = Math.min(this.redialMs * 2, LONGEST_REDIAL_MS);
    });
  }

  async stop(): Promise<void> {
    this.stopped = true;
    clearTimeout(this.redial);
    this.socket?.terminate();
    await this.commandsInOrder(() => {});
  }

  private async receive(socket: WebSocket, json: string): Promise<void> {
    const message: ToRunner = decodeJson(toRunner, json);
    switch (message.type) {
      case 'welcome':
        this.parts.settings.setRunnerId(message.runnerId);
        if (message.takesVitals) this.vitals.start();
        this.onState('connected');
        this.outdated = outdatedIn(this.parts.journal.after(message.applied ?? -1) ?? []);
        return this.continueFrom(this.parts.journal.resumeFrom(message.applied));
      case 'ack':
        this.redialMs = FIRST_REDIAL_MS;
        this.parts.journal.acknowledge(message.applied);
        return this.continueFrom(message.applied);
      case 'settings':
        this.parts.settings.setDraining(message.draining ?? false);
        this.parts.settings.setLaptop(message.laptop ?? false);
        // A control plane that has yet to read our snapshot may have lost its projects, and be about to rebuild them.
        if (this.applied === null) this.parts.settings.merge(message.projects);
        else this.parts.settings.replace(message.projects);
        this.hasFreshSettings = true;
        this.report();
        return this.onSettings();
      case 'budgets':
        this.parts.budgets.replace(message.terms);
        return this.onSettings();
      case 'command':
        return (message.command.order.verb === 'move' ? this.movesInOrder : this.commandsInOrder)(async () => {
          // After a failure the socket is dropped, and the commands behind it wait to be sent again, in order.
          if (socket.readyState !== WebSocket.OPEN) return;
          await handleCommand(this.parts, this.parts.settings.runnerId, message.command).catch((error: unknown) => {
            socket.terminate();
            throw error;
          });
        });
      case 'say':
        this.parts.conversations.hear(message.utterance);
        return this.parts.journal.append({ type: 'heard', utteranceId: message.utterance.id });
      case 'stream':
        return this.terminals.receive(message.streamId, message.message);
      case 'request': {
        const { request, requestId } = message;
        const reply =
          request.ask === 'answer_prompt' ? answerPrompt(this.parts, request) : answerRequest(this.parts, request);
        return this.send({ type: 'reply', requestId, reply: await reply });
      }
    }
  }

  private continueFrom(applied: number | null): void {
    this.applied = applied;
    this.maySend = true;
    this.report();
  }

  private report(): void {
    if (!this.maySend || !this.hasFreshSettings) return;
    const entries = this.applied === null ? null : this.parts.journal.after(this.applied);
    if (entries?.length === 0) return;
    this.maySend = false;
    const batch = entries
      ?.slice(0, ENTRIES_PER_BATCH)
      .map((entry) => (this.outdated.has(entry.seq) ? { ...entry, outdated: true } : entry));
    if (batch) this.send({ type: 'entries', entries: batch });
    else this.send({ type: 'snapshot', snapshot: this.snapshot() });
  }

  private snapshot(): Snapshot {
    const { journal, tasks, config, settings } = this.parts;
    const projects = config.checkouts.map(({ project: projectId, path, baseBranch }) => ({
      projectId,
      path,
      baseBranch,
      ...settings.heardOf(projectId),
    }));
    const { incidents, checkouts, slots, runs, accounts, lapses, duties, ...stored } = journal.state.toStored();
    const usage = [...stored.recent, ...stored.usage];
    return {
      seq: journal.seq,
      tasks: tasks.all(),
      incidents,
      usage,
      checkouts,
      slots,
      runs,
      accounts,
      lapses,
      duties,
      projects,
    };
  }

  /** The only way out of the host. */
  private send(message: FromRunner): void {
    if (this.socket?.readyState !== WebSocket.OPEN) return;
    const ships = (projectId: string): boolean => this.parts.settings.of(projectId).shipContent;
    this.socket.send(encodeJson(fromRunner, withholdContent(message, ships)));
  }
}
