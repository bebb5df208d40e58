/** Answers what the control plane asks for a digest or a bedtime check. */
import type { RunnerReply, RunnerRequest } from '@steward/protocol';
import { checkUp } from '../check-up/check-up.ts';
import type { Parts } from '../parts.ts';

type DigestRequest = Extract<RunnerRequest, { ask: 'catch_up' | 'summarize' | 'check_up' }>;

export const isForDigest = (request: RunnerRequest): request is DigestRequest =>
  ['catch_up', 'summarize', 'check_up'].includes(request.ask);

export async function answerForDigest(parts: Parts, request: DigestRequest): Promise<RunnerReply> {
  switch (request.ask) {
    case 'catch_up':
      parts.lapses.settle();
      return { ask: 'catch_up', seq: parts.journal.seq };
    case 'summarize': {
      const { projectId, text, waitMs } = request;
      const { agent } = parts.settings.of(projectId);
      return { ask: 'summarize', summary: await parts.smallModel.summarize(projectId, agent, text, waitMs) };
    }
    case 'check_up':
      return { ask: 'check_up', checks: await checkUp(parts, request.agents) };
  }
}
