/** The real runner, with real tmux, git and Claude Code, linked to a control plane that only records what it is sent. */
import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { DEFAULT_SETTINGS, statusOf } from '@steward/core';
import { decodeJson, encodeJson, fromRunner, toRunner } from '@steward/protocol';
import { makeSandbox, startFakeModel } from '@steward/testkit';
import pino from 'pino';
import { expect, onTestFinished } from 'vitest';
import { WebSocketServer } from 'ws';
import { FIELDS } from '../packages/core/round.fixture.ts';
import { attachArgv, startRunner } from './index.ts';

class RecordingControlPlane {
  /** Every message, as it came over the wire. */
  wire = [];
  tasks = new Map();
  incidents = new Map();
  /** Each command's refusal or null, and each request's reply. */
  answers = new Map();
  applied = null;
  reachable = true;
  socket = null;

  constructor(settings) {
    this.settings = { ...DEFAULT_SETTINGS, ...settings };
    this.server = new WebSocketServer({ host: '127.0.0.1', port: 0, verifyClient: () => this.reachable });
    this.server.on('connection', (socket) => {
      this.socket = socket;
      socket.on('message', (data) => this.receive(String(data)));
    });
  }

  send(message) {
    this.socket.send(encodeJson(toRunner, message));
  }

  set(settings) {
    Object.assign(this.settings, settings);
    this.send({ type: 'settings', projects: [{ projectId: 'shop', settings: this.settings }] });
  }

  receive(json) {
    this.wire.push(json);
    const { type, entries, snapshot, requestId, reply } = decodeJson(fromRunner, json);
    if (type === 'reply') return this.answers.set(requestId, reply);
    if (type === 'hello') {
      this.set({});
      return this.send({ type: 'welcome', runnerId: 'local', applied: this.applied });
    }
    const events = entries?.map(({ event }) => event) ?? [
      ...snapshot.tasks.map((task) => ({ task })),
      ...snapshot.incidents.map((incident) => ({ incident })),
    ];
    for (const { task, incident, commandId, refusal } of events) {
      if (task) this.tasks.set(task.id, task);
      if (incident) this.incidents.set(incident.id, incident);
      if (commandId) this.answers.set(commandId, refusal);
    }
    this.applied = entries?.at(-1).seq ?? snapshot.seq;
    this.send({ type: 'ack', applied: this.applied });
  }

  async answerTo(id, message) {
    this.answers.delete(id);
    this.send(message);
    await expect.poll(() => this.answers.has(id)).toBe(true);
    return this.answers.get(id);
  }

  ask(request) {
    const requestId = randomUUID();
    return this.answerTo(requestId, { type: 'request', requestId, request });
  }

  /** Resolves to its refusal, or null. */
  command(taskId, order, { id = randomUUID(), expiresAt = null } = {}) {
    return this.answerTo(id, {
      type: 'command',
      command: { id, seq: 1, projectId: 'shop', taskId, by: 'Owner', expiresAt, order },
    });
  }
}

export async function startHost({ settings = {}, repository: repositoryOptions = {}, subscription = false } = {}) {
  const model = await startFakeModel();
  const sandbox = makeSandbox({ modelUrl: model.url, subscription });
  const { env } = sandbox;
  const control = new RecordingControlPlane(settings);
  await once(control.server, 'listening');
  const problems = [];
  let runner = null;

  async function start() {
    const url = `http://127.0.0.1:${control.server.address().port}`;
    const heard = control.wire.length;
    const log = pino({ level: 'silent' });
    runner = await startRunner({
      home: env.STEWARD_HOME,
      url,
      token: 'made-up',
      env,
      log,
      onProblem: (line) => problems.push(line),
    });
    if (control.reachable) await expect.poll(() => control.wire.length).toBeGreaterThan(heard);
  }

  async function run(title, steps, fields = {}) {
    const id = `t${control.tasks.size + 1}`;
    const talk = model.conversation(title).script(...steps);
    expect(await control.command(id, { verb: 'run', number: 1, fields: { ...FIELDS, title, ...fields } })).toBeNull();
    const task = () => control.tasks.get(id);
    async function tmux(command, ...args) {
      const [program, ...attach] = await attachArgv(env.STEWARD_HOME, id, env);
      return execFileSync(program, [...attach.slice(0, -3), command, '-t', attach.at(-1), ...args], {
        env,
        encoding: 'utf8',
      });
    }
    return {
      id,
      talk,
      task,
      tmux,
      round: () => task().rounds.at(-1),
      incidents: () => [...control.incidents.values()].filter(({ taskId }) => taskId === id),
      until: (status) => expect.poll(() => statusOf(task())).toBe(status),
      untilRequests: (count) => expect.poll(() => talk.requests.length).toBeGreaterThanOrEqual(count),
      untilShown: (text) => expect.poll(() => tmux('capture-pane', '-p')).toContain(text),
      hasSession: async () => (await attachArgv(env.STEWARD_HOME, id, env)) !== null,
      kill: async (signal = 'SIGKILL') =>
        process.kill(Number(await tmux('display-message', '-p', '#{pane_pid}')), signal),
    };
  }

  onTestFinished(async () => {
    await runner?.stop();
    control.server.close();
    sandbox.remove();
    await model.close();
  });
  await start();
  const repository = sandbox.makeRepository('shop', repositoryOptions);
  await control.ask({ ask: 'add_checkout', projectId: 'shop', path: repository.path, install: true, copy: null });
  return { sandbox, repository, control, problems, run, start, stop: () => runner.stop() };
}
