/** A sandbox with scripted panes in it, and the two things that can watch them: the real runner, and the baseline. */
import { type ChildProcess, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import {
  type FakeModel,
  makeSandbox,
  RecordingControlPlane,
  type Repository,
  type Sandbox,
  startFakeModel,
  until,
} from '@steward/testkit';
import { keepBusy, ScriptedPane } from './panes.ts';

const RUNNER = `
  const { startRunner } = await import(process.argv[1]);
  const { default: pino } = await import('pino');
  await startRunner({ home: process.env.STEWARD_HOME, url: process.argv[2], token: 'made-up', env: process.env, log: pino({ level: 'warn' }) });`;

/** The usual way to watch tmux: one process per pane, each second. */
const BASELINE = `
  const { execFile } = await import('node:child_process');
  const { setTimeout: sleep } = await import('node:timers/promises');
  for (;;) {
    const second = sleep(1000);
    for (const name of process.argv.slice(1)) await new Promise((done) => execFile('tmux', ['capture-pane', '-p', '-e', '-t', '=' + name + ':'], done));
    await second;
  }`;

export class Stage {
  readonly sandbox: Sandbox;
  readonly repository: Repository;
  readonly panes: ScriptedPane[] = [];
  private readonly children = new Set<ChildProcess>();
  private rest: () => void = () => {};

  private constructor(
    readonly model: FakeModel,
    readonly control: RecordingControlPlane,
  ) {
    this.sandbox = makeSandbox({ modelUrl: model.url });
    this.repository = this.sandbox.makeRepository('shop');
  }

  /** Every fifth pane is busy. The first of them gets `historyBytes` of earlier transcript. */
  static async with<T>(count: number, historyBytes: number, measure: (stage: Stage) => Promise<T>): Promise<T> {
    const stage = new Stage(await startFakeModel(), await RecordingControlPlane.start({}));
    try {
      for (let index = 0; index < count; index += 1) {
        stage
          .addPane()
          .giveHistory(index === 0 ? historyBytes : 0)
          .begin(index % 5 === 0 ? 'busy' : 'idle');
      }
      stage.rest = keepBusy(stage.panes.filter((_, index) => index % 5 === 0));
      return await measure(stage);
    } finally {
      await stage.strike();
    }
  }

  get tmuxPid(): number {
    return Number(
      execFileSync('tmux', ['display-message', '-p', '#{pid}'], { env: this.sandbox.env, encoding: 'utf8' }),
    );
  }

  addPane(): ScriptedPane {
    const pane = new ScriptedPane(this.sandbox, `pane-${this.panes.length}`, this.repository.path);
    this.panes.push(pane);
    return pane;
  }

  /** Resolves with its pid once it has read every pane rightly. */
  async startRunner(): Promise<number> {
    const { control } = this;
    const pid = this.start(RUNNER, [pathToFileURL(resolve('dist/runner.js')).href, control.url]);
    await until(() => control.wire.length > 0);
    await control.ask({ ask: 'add_checkout', projectId: 'shop', path: this.repository.path, install: false, copy: [] });
    await until(
      () =>
        [...control.slots.values()].filter(({ state }) => state === 'working' || state === 'idle').length ===
        this.panes.length,
    );
    return pid;
  }

  startBaseline(): number {
    return this.start(
      BASELINE,
      this.panes.map(({ name }) => name),
    );
  }

  async stopWatchers(): Promise<void> {
    const running = [...this.children];
    await Promise.all(running.map((child) => child.kill('SIGKILL') && once(child, 'exit')));
  }

  private start(program: string, args: string[]): number {
    const child = spawn(process.execPath, ['--input-type=module', '-e', program, ...args], {
      env: this.sandbox.env,
      stdio: 'inherit',
    });
    this.children.add(child.on('exit', () => this.children.delete(child)));
    return child.pid ?? 0;
  }

  private async strike(): Promise<void> {
    this.rest();
    await this.stopWatchers();
    for (const pane of this.panes) pane.close();
    this.control.close();
    this.sandbox.remove();
    await this.model.close();
  }
}
