/** The control plane's end of the link, on a real socket. It has one project, `shop`, and only records what it is sent. */
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  type Account,
  DEFAULT_SETTINGS,
  type Duty,
  type Incident,
  type Run,
  type Settings,
  type Slot,
  seconds,
  type Task,
} from '@steward/core';
import {
  type ConversationReply,
  decodeJson,
  encodeJson,
  fromRunner,
  type Order,
  type RunnerEvent,
  type RunnerReply,
  type RunnerRequest,
  type Snapshot,
  type ToRunner,
  toRunner,
  type Utterance,
  type Vitals,
} from '@steward/protocol';
import { type WebSocket, WebSocketServer } from 'ws';

/** Resolves with the first truthy answer. */
export async function until<T>(ask: () => T): Promise<NonNullable<T>> {
  for (const deadline = Date.now() + seconds(60); Date.now() < deadline; await sleep(20)) {
    const answer = ask();
    if (answer) return answer;
  }
  throw new Error(`It never came true: ${ask}`);
}

export class RecordingControlPlane {
  /** Every message, as it came over the wire. */
  wire: string[] = [];
  readonly tasks = new Map<string, Task>();
  readonly incidents = new Map<string, Incident>();
  readonly slots = new Map<string, Slot>();
  readonly runs = new Map<string, Run>();
  readonly accounts = new Map<string, Account>();
  readonly duties = new Map<string, Duty>();
  readonly replied = new Map<string, ConversationReply>();
  applied: number | null = null;
  /** The last that came. None do until `takesVitals` is set, which saves each test the asking for versions. */
  vitals: Vitals | null = null;
  takesVitals = false;
  draining = false;
  reachable = true;
  socket: WebSocket | null = null;
  readonly server = new WebSocketServer({ host: '127.0.0.1', port: 0, verifyClient: () => this.reachable });
  private readonly settings = { ...DEFAULT_SETTINGS };
  private readonly refusals = new Map<string, { refusal: string | null }>();
  private readonly replies = new Map<string, RunnerReply>();

  static async start(settings: Partial<Settings>): Promise<RecordingControlPlane> {
    const control = new RecordingControlPlane();
    Object.assign(control.settings, settings);
    control.server.on('connection', (socket) => {
      control.socket = socket.on('message', (data) => control.receive(String(data)));
    });
    await once(control.server, 'listening');
    return control;
  }

  get url(): string {
    return `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  set(settings: Partial<Settings>): void {
    this.send({
      type: 'settings',
      projects: [{ projectId: 'shop', settings: Object.assign(this.settings, settings) }],
      draining: this.draining,
    });
  }

  ask(request: RunnerRequest): Promise<RunnerReply> {
    const requestId = randomUUID();
    this.send({ type: 'request', requestId, request });
    return until(() => this.replies.get(requestId));
  }

  /** Resolves to its refusal, or null. */
  async command(
    taskId: string,
    order: Order,
    { id = randomUUID(), expiresAt = null }: { id?: string; expiresAt?: number | null } = {},
  ): Promise<string | null> {
    this.refusals.delete(id);
    this.send({ type: 'command', command: { id, seq: 1, projectId: 'shop', taskId, by: 'Owner', expiresAt, order } });
    return (await until(() => this.refusals.get(id))).refusal;
  }

  /** Returns a way to wait for the reply. */
  say(text: string, more: Partial<Utterance> = {}): () => Promise<string> {
    const usual = { id: randomUUID(), conversationId: 'general', projectId: 'shop', by: 'Owner', operates: ['shop'] };
    const utterance = { ...usual, at: Date.now(), text, ...more };
    this.send({ type: 'say', utterance });
    return async () =>
      (await until(() => [...this.replied.values()].find(({ answers }) => answers.includes(utterance.id)))).text;
  }

  close(): void {
    this.server.close();
  }

  private send(message: ToRunner): void {
    this.socket?.send(encodeJson(toRunner, message));
  }

  private receive(json: string): void {
    this.wire.push(json);
    const message = decodeJson(fromRunner, json);
    if (message.type === 'stream') return;
    if (message.type === 'vitals') {
      this.vitals = message.vitals;
    } else if (message.type === 'reply') {
      this.replies.set(message.requestId, message.reply);
    } else if (message.type === 'hello') {
      this.set({});
      this.send({ type: 'welcome', runnerId: 'local', applied: this.applied, takesVitals: this.takesVitals });
    } else {
      if (message.type === 'snapshot') this.takeSnapshot(message.snapshot);
      else for (const { event } of message.entries) this.take(event);
      this.applied = message.type === 'snapshot' ? message.snapshot.seq : (message.entries.at(-1)?.seq ?? 0);
      this.send({ type: 'ack', applied: this.applied });
    }
  }

  private takeSnapshot({ tasks, incidents, slots, runs, duties = [] }: Snapshot): void {
    for (const duty of duties) this.duties.set(duty.id, duty);
    for (const task of tasks) this.tasks.set(task.id, task);
    for (const incident of incidents) this.incidents.set(incident.id, incident);
    for (const slot of slots) this.slots.set(slot.id, slot);
    for (const run of runs) this.runs.set(run.id, run);
  }

  private take(event: RunnerEvent): void {
    if (event.type === 'task') this.tasks.set(event.task.id, event.task);
    if (event.type === 'incident') this.incidents.set(event.incident.id, event.incident);
    if (event.type === 'slot') this.slots.set(event.slot.id, event.slot);
    if (event.type === 'run') this.runs.set(event.run.id, event.run);
    if (event.type === 'account') this.accounts.set(event.account.agent, event.account);
    if (event.type === 'duty') this.duties.set(event.duty.id, event.duty);
    if (event.type === 'duty_removed') this.duties.delete(event.dutyId);
    if (event.type === 'reply') this.replied.set(event.reply.id, event.reply);
    if (event.type === 'command_handled') this.refusals.set(event.commandId, event);
  }
}
