/** One headless turn of an agent CLI, counted from its own records while it runs. */
import { randomUUID } from 'node:crypto';
import { AGENTS, type Deed, type HeadlessRequest, type Reply } from '@steward/agents';
import { type AgentName, excerpt } from '@steward/core';
import { runTethered } from './tethered.ts';

const FAILURE_CHARS = 600;

export type Listener = {
  onSession?(sessionId: string): void;
  onDeed?(deed: Deed): void;
  /** Every reply of this call so far, at each look. */
  onReplies?(replies: Reply[], subscription: boolean): void;
};

type Call = Pick<HeadlessRequest, 'role' | 'cwd' | 'prompt' | 'model' | 'env'> & {
  agent: AgentName;
  /** The conversation to go on with. */
  resume: string | null;
  logFile: string;
  timeoutMs: number;
  signal: AbortSignal;
  listener?: Listener;
};

type Called = { answer: string; failure: string | null; replies: Reply[] };

export async function callAgent({
  agent,
  resume,
  logFile,
  timeoutMs,
  signal,
  listener,
  ...request
}: Call): Promise<Called> {
  const { headless, follow } = AGENTS[agent];
  const since = Date.now();
  const replies = new Map<string, Reply>();
  const said: Partial<Record<Deed['kind'], string>> = {};

  function enter(sessionId: string): ReturnType<typeof follow> {
    listener?.onSession?.(sessionId);
    return follow({ folder: null, sessionId, env: request.env, since });
  }

  const sessionId = resume ?? randomUUID();
  let follower = enter(sessionId);
  const failure = await runTethered({
    ...headless.call({ ...request, sessionId, resume: resume !== null }),
    ...{ cwd: request.cwd, logFile, timeoutMs, signal },
    onLine(line) {
      for (const deed of headless.deedsIn(line)) {
        said[deed.kind] = deed.text;
        if (deed.kind !== 'session') listener?.onDeed?.(deed);
        else if (deed.text !== sessionId) follower = enter(deed.text);
      }
    },
    async onLook(pid) {
      // By its process, the CLI's subagents are found too.
      await follower.evidence(pid);
      for (const reply of await follower.replies()) replies.set(reply.id, reply);
      listener?.onReplies?.([...replies.values()], await follower.onSubscription());
    },
  });
  return {
    answer: said.answer ?? '',
    failure: said.failure ? excerpt(said.failure, FAILURE_CHARS) : failure,
    replies: [...replies.values()],
  };
}
