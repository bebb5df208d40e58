/**
 * The agents' conversations within one job, found by its processes and by the ids that it prints. A transcript shows
 * activity and usage as they happen. The output's totals count only for a conversation that has none, so nothing counts twice.
 */
import { AGENTS, agentStartedBy, type Environment, type Follower, type Mention, type Reply } from '@steward/agents';
import { type AgentName, type Instant, seconds } from '@steward/core';
import { agentFoldersOf, allProcesses, type Process } from '../host/processes.ts';

/** Beyond this many, the one that was found first is no longer followed. */
const MOST_FOLLOWED = 64;
/** A transcript that has not appeared this long after the totals never will. */
const TRANSCRIPT_LAG_MS = seconds(10);

type Conversation = {
  agent: AgentName;
  follower: Follower;
  pid: number | null;
  sessionId: string | null;
  /** Its transcript holds a reply, if only one from before the job. */
  hasReplies: boolean;
  printed: { at: Instant; totals: Mention['totals'] } | null;
};

/** The outermost agents at or below a process. */
function agentsUnder(root: number, processes: Process[]): [Process, AgentName][] {
  const found: [Process, AgentName][] = [];
  const line = processes.filter(({ pid }) => pid === root);
  for (const process of line) {
    const agent = agentStartedBy(process.argv());
    if (agent) found.push([process, agent]);
    else line.push(...processes.filter(({ parent }) => parent === process.pid));
  }
  return found;
}

export class Conversations {
  agent: AgentName | null = null;
  activeAt: Instant | null = null;
  answeredAt: Instant = 0;
  subscription = false;
  readonly replies = new Map<string, Reply>();
  private readonly followed: Conversation[] = [];
  private livePids: number[] = [];

  constructor(
    private readonly env: Environment,
    private readonly since: Instant,
  ) {}

  mention({ agent, sessionId, totals }: Mention): void {
    const known = this.followed.find((one) => one.sessionId === sessionId);
    const conversation = known ?? this.follow(agent, this.env, null, sessionId);
    if (totals.length > 0) conversation.printed = { at: conversation.printed?.at ?? Date.now(), totals };
  }

  /** `jobPid` is null once the job has ended. */
  async look(jobPid: number | null): Promise<void> {
    if (jobPid === null) this.livePids = [];
    else if (!this.livePids.includes(jobPid)) await this.findAgents(jobPid);
    for (const conversation of [...this.followed]) await this.read(conversation);
    const dropped = this.followed.splice(0, Math.max(0, this.followed.length - MOST_FOLLOWED));
    for (const conversation of [...dropped, ...this.followed]) {
      const isFinal = jobPid === null || dropped.includes(conversation);
      if (isFinal || Date.now() - (conversation.printed?.at ?? 0) >= TRANSCRIPT_LAG_MS) this.countPrinted(conversation);
    }
  }

  private async findAgents(jobPid: number): Promise<void> {
    const agents = agentsUnder(jobPid, await allProcesses(this.env));
    for (const [process, agent] of agents.filter(([{ pid }]) => !this.livePids.includes(pid))) {
      this.follow(agent, { ...this.env, ...agentFoldersOf(process) }, process.pid, null);
      this.agent = agent;
    }
    this.livePids = agents.map(([{ pid }]) => pid);
  }

  private follow(agent: AgentName, env: Environment, pid: number | null, sessionId: string | null): Conversation {
    const follower = AGENTS[agent].follow({ folder: null, sessionId, env, since: this.since });
    const conversation = { agent, follower, pid, sessionId, hasReplies: false, printed: null };
    this.followed.push(conversation);
    return conversation;
  }

  private async read(conversation: Conversation): Promise<void> {
    const { agent, follower, pid } = conversation;
    const evidence = await follower.evidence(pid !== null && this.livePids.includes(pid) ? pid : null);
    const moment = { agent, now: new Date().toISOString(), timeZone: 'UTC', screen: '' };
    const { sessionId, promptedAt, movedAt } = AGENTS[agent].progress({ ...moment, ...evidence });
    conversation.sessionId ??= sessionId;
    const activeAt = Math.max(promptedAt ?? 0, movedAt ?? 0);
    if (activeAt > (this.activeAt ?? this.since)) this.activeAt = activeAt;
    // A resumed conversation prints the totals of its whole life.
    if (movedAt !== null && movedAt < this.since) conversation.hasReplies = true;
    this.subscription ||= await follower.onSubscription();
    for (const reply of (await follower.replies()).filter(({ at }) => at >= this.since)) {
      this.replies.set(reply.id, reply);
      this.answeredAt = Math.max(this.answeredAt, reply.at);
      conversation.hasReplies = true;
    }
  }

  private countPrinted(conversation: Conversation): void {
    const { sessionId, printed } = conversation;
    const isInTranscript = [conversation, ...this.followed].some(
      (one) => one.sessionId === sessionId && one.hasReplies,
    );
    if (!printed || isInTranscript) return;
    for (const [model, tokens] of printed.totals) {
      const id = `${sessionId} ${model}`;
      this.replies.set(id, { id, at: printed.at, model, tokens });
    }
  }
}
