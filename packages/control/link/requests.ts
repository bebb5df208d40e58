import { seconds } from '@steward/core';
import type { RunnerReply, RunnerRequest, ToRunner } from '@steward/protocol';
import { newId } from '../ids.ts';
import { Refusal } from '../refusal.ts';

const REPLY_WAIT_MS = seconds(60);

type ReplyTo<Request extends RunnerRequest> = Extract<RunnerReply, { ask: Request['ask'] }>;

export type Requests = {
  /** `use` runs in the link's turn, whichever server holds it, so what it stores is there before the runner's next report is applied. */
  ask<Request extends RunnerRequest, T>(request: Request, use: (reply: ReplyTo<Request>) => Promise<T>): Promise<T>;
  answer(requestId: string, reply: RunnerReply | Refusal): Promise<void>;
  abandon(why?: Refusal): void;
};

export const unanswered = (why: string): Refusal =>
  new Refusal('SERVICE_UNAVAILABLE', `The runner ${why}. Check that it is running, then try again.`);

export function openRequests(send: (message: Extract<ToRunner, { type: 'request' }>) => void): Requests {
  const waiting = new Map<string, (outcome: RunnerReply | Refusal) => Promise<void>>();

  function ask<Request extends RunnerRequest, T>(
    request: Request,
    use: (reply: ReplyTo<Request>) => Promise<T>,
  ): Promise<T> {
    async function read(outcome: RunnerReply | Refusal): Promise<T> {
      if (outcome instanceof Refusal) throw outcome;
      if (outcome.ask === 'refused') throw new Refusal('BAD_REQUEST', outcome.reason);
      if (outcome.ask !== request.ask) throw unanswered('answered another question');
      return use(outcome as ReplyTo<Request>);
    }
    return new Promise((resolve, reject) => {
      const requestId = newId();
      const timer = setTimeout(() => settle(unanswered('did not answer in time')), REPLY_WAIT_MS);
      function settle(outcome: RunnerReply | Refusal): Promise<void> {
        clearTimeout(timer);
        waiting.delete(requestId);
        return read(outcome).then(resolve, reject);
      }
      waiting.set(requestId, settle);
      send({ type: 'request', requestId, request });
    });
  }

  return {
    ask,
    answer: async (requestId, reply) => waiting.get(requestId)?.(reply),
    abandon(why = unanswered('disconnected before it answered')): void {
      for (const settle of waiting.values()) void settle(why);
    },
  };
}
