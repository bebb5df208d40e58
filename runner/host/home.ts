/** Where the runner keeps things. Agents work under `work/`, apart from the secrets under `runner/`. */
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

  constructor(root: string) {
    this.config = join(root, 'runner.yaml');
    this.state = join(root, 'runner');
    this.identity = join(this.state, 'identity.json');
    this.journal = join(this.state, 'journal.jsonl');
    this.heartbeat = join(this.state, 'heartbeat');
    this.settings = join(this.state, 'settings.json');
    this.repositories = join(this.state, 'repositories');
    this.glm = join(this.state, 'glm');
    this.work = join(root, 'work');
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

  agentLog(taskId: string, number: number): string {
    return join(this.round(taskId, number), 'agent.log');
  }

  launchScript(taskId: string): string {
    return join(this.state, 'launch', `${taskId}.sh`);
  }
}
