/** Where the runner keeps things. Agents work under `work/`, or the work root of their own user, apart from the secrets under `runner/`. */
import { join } from 'node:path';

export class Home {
  readonly config: string;
  readonly state: string;
  readonly identity: string;
  readonly journal: string;
  readonly heartbeat: string;
  readonly settings: string;
  readonly repositories: string;
  readonly glm: string;
  readonly work: string;
  /** Where the runner leaves what only an agent is to read, and keeps what no agent may change. */
  private readonly folders: { handedOver: string; loops: string | null };

  constructor(
    readonly root: string,
    workRoot?: string,
  ) {
    this.config = join(root, 'runner.yaml');
    this.state = join(root, 'runner');
    this.identity = join(this.state, 'identity.json');
    this.journal = join(this.state, 'journal.jsonl');
    this.heartbeat = join(this.state, 'heartbeat');
    this.settings = join(this.state, 'settings.json');
    this.repositories = join(this.state, 'repositories');
    this.work = workRoot ?? join(root, 'work');
    this.folders = { handedOver: workRoot ?? this.state, loops: workRoot ? join(this.state, 'loops') : null };
    this.glm = join(this.folders.handedOver, 'glm');
  }

  repository(projectId: string): string {
    return join(this.repositories, `${projectId}.git`);
  }

  worktree(taskId: string): string {
    return join(this.work, 'trees', taskId);
  }

  rounds(taskId: string): string {
    return join(this.work, 'rounds', taskId);
  }

  round(taskId: string, number: number): string {
    return join(this.rounds(taskId), String(number));
  }

  /** Gates' logs and what was noted of the worktree. */
  loop(taskId: string): string {
    return this.folders.loops ? join(this.folders.loops, taskId) : join(this.rounds(taskId), 'loop');
  }

  clone(projectId: string): string {
    return join(this.work, 'clones', projectId);
  }

  agentLog(taskId: string, number: number): string {
    return join(this.round(taskId, number), 'agent.log');
  }

  launchScript(taskId: string): string {
    return join(this.folders.handedOver, 'launch', `${taskId}.sh`);
  }
}
