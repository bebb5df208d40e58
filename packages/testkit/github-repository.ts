/** One repository on the fake GitHub. Its branches are those of a real bare repository, and its merges are real ones. */
import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';

export type FakeComment = {
  id: number;
  body: string;
  user: { login: string; type: string };
  author_association: string;
  state?: string;
  path?: string;
  line?: number;
};

export type FakeIssue = {
  number: number;
  title: string;
  body: string;
  state: 'open' | 'closed';
  createdAt: string;
  fate?: 'transferred' | 'deleted';
  comments: FakeComment[];
  pull?: {
    head: string;
    base: string;
    sha: string;
    mergedAt: string | null;
    reviews: FakeComment[];
    lines: FakeComment[];
  };
};
export type FakePull = Required<Pick<FakeIssue, 'pull'>> & FakeIssue;

export type FakeCheck = {
  name: string;
  /** Null while it runs. */
  conclusion: string | null;
  summary?: string;
  /** Makes it a job of GitHub Actions. */
  log?: string;
  annotations?: { path: string; start_line: number; message: string }[];
};
type FakeStatus = { context: string; state: string; description?: string };

const CLOSING = /\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):?\s+#(\d+)/gi;

/** What GitHub answers with a 422. */
export class Invalid extends Error {}

export class FakeRepository {
  /** Issues and pull requests share their numbers. */
  readonly items: FakeIssue[] = [];
  readonly checks: (FakeCheck & { id: number; sha: string })[] = [];
  readonly statuses: (FakeStatus & { sha: string })[] = [];
  readonly formerNames: string[] = [];
  readonly settings = { hasIssues: true, isPrivate: true, mayPush: true, mayReadChecks: true, defaultBranch: 'main' };
  private lastId = 1000;

  constructor(
    public name: string,
    readonly host: string,
    private readonly bare: string,
    private readonly env: Record<string, string>,
  ) {}

  get url(): string {
    return `https://${this.host}/${this.name}`;
  }

  get issues(): FakeIssue[] {
    return this.items.filter(({ pull }) => !pull);
  }

  get pulls(): FakePull[] {
    return this.items.filter((item): item is FakePull => item.pull !== undefined);
  }

  addIssue(title: string, body = '', more: Partial<FakeIssue> = {}): FakeIssue {
    const number = this.items.length + 1;
    const issue: FakeIssue = {
      number,
      title,
      body,
      state: 'open',
      createdAt: new Date().toISOString(),
      comments: [],
      ...more,
    };
    this.items.push(issue);
    return issue;
  }

  addPull(title: string, body: string, head: string, base = 'main'): FakeIssue {
    const sha = this.tipOf(head);
    if (!sha || !this.tipOf(base)) throw new Invalid('The head or the base is not a branch');
    if (this.pulls.some(({ state, pull }) => state === 'open' && pull.head === head && pull.base === base)) {
      throw new Invalid(`A pull request already exists for ${this.name.split('/')[0]}:${head}.`);
    }
    if (this.succeeds('merge-base', '--is-ancestor', head, base))
      throw new Invalid(`No commits between ${base} and ${head}`);
    return this.addIssue(title, body, { pull: { head, base, sha, mergedAt: null, reviews: [], lines: [] } });
  }

  /** Only an open one follows its branch. */
  headOf({ state, pull }: FakePull): string {
    if (state === 'open') pull.sha = this.tipOf(pull.head) ?? pull.sha;
    return pull.sha;
  }

  isMergeable(item: FakePull): boolean {
    return this.succeeds('merge-tree', '--write-tree', item.pull.base, this.headOf(item));
  }

  setState(item: FakePull, state: FakeIssue['state']): void {
    const { pull } = item;
    const wasRewritten = !this.succeeds('merge-base', '--is-ancestor', this.headOf(item), pull.head);
    if (state === 'open' && (pull.mergedAt || wasRewritten)) throw new Invalid('state cannot be changed.');
    item.state = state;
  }

  /** As a person presses the button, with the description as a squash's message, and the branch deleted after. */
  merge(item: FakePull, how: 'merge' | 'squash' | 'rebase'): void {
    const { pull, title, body } = item;
    const sha = this.headOf(item);
    this.inClone(pull.base, (git) => {
      if (how === 'merge') git('merge', '--no-ff', '-m', `Merge pull request\n\n${title}`, sha);
      if (how === 'rebase') git('cherry-pick', `HEAD..${sha}`);
      if (how !== 'squash') return;
      git('merge', '--squash', sha);
      git('commit', '-m', `${title}\n\n${body}`);
    });
    this.succeeds('branch', '-D', pull.head);
    item.state = 'closed';
    pull.mergedAt = new Date().toISOString();
    if (pull.base !== this.settings.defaultBranch) return;
    const closing = how === 'squash' ? `${title}\n${body}` : body;
    const named = [...closing.matchAll(CLOSING)].map(([, number]) => Number(number));
    for (const issue of this.issues) if (named.includes(issue.number)) issue.state = 'closed';
  }

  /** Somebody else's commit. */
  commit(branch: string, file: string, text: string): void {
    this.inClone(branch, (git, folder) => {
      fs.writeFileSync(path.join(folder, file), text);
      git('add', file);
      git('commit', '-m', `Change ${file}`);
    });
  }

  /** A check of the same name is replaced, as by running it again. */
  check(item: FakePull, check: FakeCheck): void {
    const sha = this.headOf(item);
    const earlier = this.checks.findIndex((one) => one.sha === sha && one.name === check.name);
    this.checks.splice(earlier < 0 ? this.checks.length : earlier, 1, { ...check, sha, id: ++this.lastId });
  }

  status(item: FakePull, status: FakeStatus): void {
    this.statuses.push({ ...status, sha: this.headOf(item) });
  }

  /** With a `state` it is a review, with a `path` it is on a line, and otherwise it is in the conversation. */
  comment(item: FakePull, body: string, more: Partial<FakeComment> = {}): void {
    const comment = {
      id: ++this.lastId,
      body,
      user: { login: 'reviewer', type: 'User' },
      author_association: 'MEMBER',
      ...more,
    };
    (more.state ? item.pull.reviews : more.path ? item.pull.lines : item.comments).push(comment);
  }

  private tipOf(branch: string): string | null {
    const args = ['-C', this.bare, 'rev-parse', '--quiet', '--verify', `refs/heads/${branch}`];
    return spawnSync('git', args, { env: this.env, encoding: 'utf8' }).stdout.trim() || null;
  }

  private succeeds(...args: string[]): boolean {
    return spawnSync('git', ['-C', this.bare, ...args], { env: this.env }).status === 0;
  }

  private inClone(branch: string, work: (git: (...args: string[]) => unknown, folder: string) => void): void {
    const folder = fs.mkdtempSync(`${this.bare}-clone-`);
    const git = (...args: string[]): unknown =>
      execFileSync('git', args, { cwd: folder, env: this.env, stdio: 'pipe' });
    git('clone', '--branch', branch, this.bare, '.');
    work(git, folder);
    git('push', 'origin', branch);
    fs.rmSync(folder, { recursive: true });
  }
}
