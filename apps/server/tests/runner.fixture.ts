/** A runner that says what a test tells it to, over the real WebSocket. */
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { NO_FORGE_WORK } from '@steward/core';
import { decodeJson, encodeJson, fromRunner, LINK_PATH, LINK_VERSION, toRunner } from '@steward/protocol';
import { WebSocket } from 'ws';

/** It asks ever less often, since most conditions are requests that take the processor from what they wait for. */
export async function until(condition) {
  const deadline = Date.now() + 30_000;
  for (let gapMs = 5; Date.now() < deadline; gapMs = Math.min(1.5 * gapMs, 150)) {
    const value = await condition();
    if (value) return value;
    await sleep(gapMs);
  }
  throw new Error(`This did not come true in 30 seconds: ${condition}`);
}

export const checkoutOf = (projectId, path, hindrances = []) => ({
  ...{ projectId, path, hindrances, forge: null, allowDirect: false },
  ...{ remote: null, baseBranch: 'main', setup: ['npm ci'], copy: ['.env'] },
});

export const roundOf = (changes = {}) => ({
  number: 1,
  request: { cause: 'run', by: 'Owner', at: Date.now(), feedback: null },
  ...{ startedAt: Date.now(), phase: 'working', agent: 'claude', model: null, permissionMode: null, sessionId: null },
  ...{ slotId: null, questions: [], owed: null, continuedAt: null, attribution: null, candidate: null, ending: null },
  ...changes,
});

export const endedRound = (outcome, failure = null) =>
  roundOf({ phase: 'ended', ending: { outcome, at: Date.now(), by: null, failure } });

export const askingRound = (...texts) =>
  roundOf({
    phase: 'asking',
    questions: texts.map((text) => ({ text, askedAt: Date.now(), answer: null, inProse: false, excerpt: null })),
  });

export const incidentOf = (task, changes = {}) => ({
  ...{ id: `incident-${task.id}`, projectId: task.projectId, taskId: task.id, round: 1 },
  ...{ agent: 'claude', slotId: null, runId: null, earlier: [], evidence: null, note: null, atDiscovery: false },
  ...{ kind: 'api_error', status: 'open', reason: 'server_error', openedAt: Date.now(), since: Date.now() },
  ...{ escalatedAt: null, resolvedAt: null, resolution: null, resetsAt: null, actions: [], excerpt: null },
  ...changes,
});

let sessions = 0;

export const slotOf = (project, session, changes = {}) => ({
  ...{ id: `slot-${++sessions}`, projectId: project.id, agent: 'claude', session, target: `${session}:0.0` },
  ...{ paneId: '%3', socket: '/tmp/tmux-1000/default', folder: '/code/app', state: 'idle' },
  ...{ foundAt: Date.now(), changedAt: Date.now(), endedAt: null, taskId: null },
  ...changes,
});

export const runOf = (project, kind, changes = {}) => ({
  ...{ id: `run-${++sessions}`, projectId: project.id, kind, program: 'claude', agent: 'claude' },
  ...{ startedAt: Date.now(), endedAt: null, exitCode: null, signal: null },
  ...changes,
});

export const incidentOfSlot = (slot, changes = {}) =>
  incidentOf(slot, { taskId: null, round: null, slotId: slot.id, agent: slot.agent, ...changes });

export const incidentOfRun = (run, changes = {}) =>
  incidentOf(run, { taskId: null, round: null, runId: run.id, agent: run.agent, ...changes });

export const escalate = (incident, kind, reason) => ({
  ...incident,
  ...{ status: 'escalated', kind, reason, escalatedAt: Date.now() },
});

export const resolve = (incident) => ({ ...incident, status: 'resolved', resolvedAt: Date.now(), resolution: 'moved' });

export const revise = (task, kind, changes = {}) => ({
  ...task,
  revision: task.revision + 1,
  change: { kind, at: Date.now(), by: null },
  ...changes,
});

export function admit({ id: commandId, taskId: id, projectId, by, order: { number, fields } }) {
  const at = Date.now();
  return {
    ...{ ...fields, id, projectId, number, commandId, runnerId: 'local', revision: 1, admittedAt: at },
    change: { kind: 'admitted', at, by },
    ...{ branch: `steward/${number}`, base: null, worktree: { state: 'none', path: `/work/${id}` } },
    ...{
      next: { cause: 'run', by, at, feedback: null },
      rounds: [],
      closed: null,
      proposed: false,
      notes: [],
      notesHeard: 0,
      forge: NO_FORGE_WORK,
    },
    ...{ loop: null, proof: null, landing: null, agentBrief: null, briefEditedAt: null, moves: [] },
  };
}

const adopt = (command) => ({
  ...admit(command),
  ...{ change: { kind: 'adopted', at: Date.now(), by: command.by }, next: null },
  rounds: [roundOf({ slotId: command.order.slotId })],
});

export const probeOf = (project, name, changes = {}) => ({
  ...{ id: `probe-${name}-${project.id}`, projectId: project.id, name, kind: 'probe', check: { program: 'curl' } },
  ...{ everyMs: 300_000, monitorOnly: false, last: null, failing: null, repairs: [] },
  ...changes,
});

export const targetOf = (project, name, changes = {}) => ({
  ...{ id: `target-${name}-${project.id}`, projectId: project.id, name, kind: 'target', ref: 'main', retargeted: null },
  ...{ wanted: null, seen: null, live: null, applying: null, reviewTaskId: null, fault: null, askedAt: null },
  ...changes,
});

export const handled = (command, refusal = null) => ({ type: 'command_handled', commandId: command.id, refusal });

export class ScriptedRunner {
  journalId = 'journal-1';
  seq = 0;
  heard = [];
  /** Project ids by path, as runner.yaml would have them. */
  checkouts = new Map();
  tasks = new Map();
  /** The agent that it proposes for a new project. */
  agent = 'claude';
  /** The events that a command causes. None leaves it pending. */
  obey = (command) => {
    const task = { run: admit, adopt }[command.order.verb]?.(command);
    return task ? [{ type: 'task', task }, handled(command)] : [handled(command)];
  };
  /** Its reply to each of these requests, less the `ask`. A promise may hold one back. */
  answers = {
    catch_up: () => ({ seq: 0 }),
    summarize: () => ({ summary: null }),
    check_up: () => ({ checks: [] }),
    duty: ({ by }) => ({ line: `As ${by} wishes.` }),
  };
  #acks = [];
  #reports = Promise.resolve();

  constructor(url, token) {
    Object.assign(this, { url, token });
  }

  open(options = {}) {
    return new WebSocket(this.url + LINK_PATH, { headers: { authorization: `Bearer ${this.token}` }, ...options });
  }

  async connect(options) {
    this.heard = [];
    this.#acks = [];
    this.#reports = Promise.resolve();
    this.socket = this.open(options);
    this.socket.on('message', (data) => this.#hear(decodeJson(toRunner, data.toString())));
    await once(this.socket, 'open');
    this.send({ type: 'hello', version: LINK_VERSION, journalId: this.journalId, host: 'build-2' });
    await until(() => this.all('settings').length > 0);
    return this.all('welcome')[0];
  }

  all = (type) => this.heard.filter((message) => message.type === type);
  commandsFor = (card) =>
    this.all('command')
      .map(({ command }) => command)
      .filter(({ taskId }) => taskId === card.id);
  send = (message) => this.socket.send(encodeJson(fromRunner, message));

  /** Resolves with the sequence number that was acknowledged. */
  exchange(message) {
    this.send(message);
    return new Promise((resolve) => this.#acks.push(resolve));
  }

  report(...events) {
    for (const { task } of events) if (task) this.tasks.set(task.id, task);
    const entries = events.map((event) => ({ seq: ++this.seq, at: Date.now(), event }));
    this.#reports = this.#reports.then(() => this.exchange({ type: 'entries', entries }));
    return this.#reports;
  }

  async task(task) {
    await this.report({ type: 'task', task });
    return task;
  }

  async slot(slot) {
    await this.report({ type: 'slot', slot });
    return slot;
  }

  async run(run) {
    await this.report({ type: 'run', run });
    return run;
  }

  async duty(duty) {
    await this.report({ type: 'duty', duty });
    return duty;
  }

  async incident(change, incident) {
    await this.report({ type: 'incident', change, incident });
    return incident;
  }

  /** Stands for five entries that were never sent. */
  snapshot(parts) {
    this.seq += 5;
    const nothing = { tasks: [], incidents: [], usage: [], checkouts: [], slots: [], runs: [], accounts: [] };
    const snapshot = { seq: this.seq, ...nothing, ...parts };
    return this.exchange({ type: 'snapshot', snapshot });
  }

  #hear(message) {
    this.heard.push(message);
    if (message.type === 'ack') this.#acks.shift()?.(message.applied);
    const answer = message.type === 'request' && this.answers[message.request.ask];
    if (answer) {
      const { requestId, request } = message;
      Promise.resolve(answer(request)).then((reply) =>
        this.send({ type: 'reply', requestId, reply: { ask: request.ask, ...reply } }),
      );
    } else if (message.type === 'request') {
      this.send({ type: 'reply', requestId: message.requestId, reply: this.#reply(message.request) });
    }
    const events = message.type === 'command' ? this.obey(message.command) : [];
    if (events.length > 0) this.report(...events);
  }

  #reply({ ask, path, projectId }) {
    if (ask === 'suggest') return { ask, suggestions: [{ path: '/code/shop', sessions: 2 }] };
    if (!path.startsWith('/')) return { ask: 'refused', reason: `${path} is not a repository. Give its full path.` };
    if (ask === 'inspect') {
      const found = { remote: null, baseBranch: 'main', install: 'npm ci', copy: ['.env'], hindrance: null };
      return { ask, proposal: { ...found, path, forge: null, agent: this.agent, name: path.split('/').at(-1) } };
    }
    if (!this.checkouts.has(path)) this.checkouts.set(path, projectId);
    const checkout = checkoutOf(this.checkouts.get(path), path);
    const entries = [{ seq: ++this.seq, at: Date.now(), event: { type: 'checkout', checkout } }];
    this.exchange({ type: 'entries', entries });
    return { ask, checkout };
  }
}
