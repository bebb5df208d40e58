/** Codex's app server, which speaks JSON-RPC. Words that come too late to steer a turn start the next. */
import { z } from 'zod';
import type { Turn, TurnEvent, TurnRequest } from '../agent.ts';
import { parseJson } from '../json-files.ts';
import { COMMAND, environmentFor, sharedSettings } from './launch.ts';

const named = z.object({ id: z.string().regex(/^\w[\w-]{0,63}$/) });
const problem = z.object({ message: z.string() }).nullish();
const message = z.object({
  id: z.union([z.number(), z.string()]).optional(),
  method: z.string().optional(),
  error: problem,
  result: z.object({ thread: named.optional(), turn: named.optional() }).nullish().catch(null),
  params: z
    .object({
      threadId: z.string().optional(),
      item: z.object({ type: z.string(), text: z.string().optional(), phase: z.string().nullish() }).optional(),
      turn: z.object({ status: z.string(), error: problem }).optional(),
    })
    .nullish()
    .catch(null),
});
type Message = z.output<typeof message>;

const NO_TOOL = ['userMessage', 'hookPrompt', 'agentMessage', 'reasoning', 'plan', 'contextCompaction'];
const METHOD_NOT_FOUND = -32601;

export function converse(request: TurnRequest): Turn {
  const { cwd, sessionId, resume, model, send } = request;
  const waiting = new Map<Message['id'], (answer: Message) => TurnEvent[]>();
  const [unsent, replies]: [string[], string[]] = [[], []];
  let [calls, threadId, turnId, isLate] = [0, '', '', false];

  const over = (failure: string | null): TurnEvent[] => [{ kind: 'over', reply: replies.join('\n\n'), failure }];

  function call(method: string, params: object, then: (answer: Message) => TurnEvent[]): TurnEvent[] {
    waiting.set(++calls, (answer) =>
      answer.error && method !== 'turn/steer' ? over(answer.error.message) : then(answer),
    );
    send({ id: calls, method, params });
    return [];
  }

  /** One call at a time, so that it is always known whether a turn is running. */
  function goOn(): TurnEvent[] {
    if (waiting.size > 0 || (turnId && (isLate || unsent.length === 0))) return [];
    if (unsent.length === 0) return over(null);
    const texts = unsent.splice(0);
    const input = texts.map((text) => ({ type: 'text', text }));
    if (turnId) {
      return call('turn/steer', { threadId, input, expectedTurnId: turnId }, ({ error }) => {
        isLate = Boolean(error);
        if (error) unsent.unshift(...texts);
        return goOn();
      });
    }
    isLate = false;
    return call('turn/start', { threadId, input }, ({ result }) => {
      turnId = result?.turn?.id ?? '';
      return goOn();
    });
  }

  function openThread(): TurnEvent[] {
    send({ method: 'initialized' });
    const terms = { cwd, model, approvalPolicy: 'never', sandbox: 'workspace-write' };
    const which = resume ? { threadId: sessionId, excludeTurns: true } : {};
    return call(resume ? 'thread/resume' : 'thread/start', { ...terms, ...which }, ({ result }) => {
      threadId = result?.thread?.id ?? '';
      return [{ kind: 'session', id: threadId }, ...goOn()];
    });
  }

  function notice({ method, params }: Message): TurnEvent[] {
    const { item, turn } = params ?? {};
    if (item && !NO_TOOL.includes(item.type)) return [{ kind: 'tool' }];
    if (params?.threadId !== threadId) return [];
    if (method === 'item/completed' && item?.type === 'agentMessage' && item.text && item.phase !== 'commentary')
      replies.push(item.text);
    if (method !== 'turn/completed' || !turn) return [];
    turnId = '';
    return turn.status === 'completed' ? goOn() : over(turn.error?.message ?? `The turn was ${turn.status}.`);
  }

  return {
    argv: [COMMAND, 'app-server', ...sharedSettings(request).flatMap((setting) => ['-c', setting])],
    env: environmentFor(request),
    say(text) {
      unsent.push(text);
      if (calls === 0) call('initialize', { clientInfo: { name: 'steward', version: '1' } }, openThread);
      else goOn();
    },
    hear(line): TurnEvent[] {
      const { data } = message.safeParse(parseJson(line));
      if (!data) return [];
      if (data.id === undefined) return notice(data);
      if (data.method)
        send({ id: data.id, error: { code: METHOD_NOT_FOUND, message: 'Nobody is here to approve that.' } });
      const then = data.method ? undefined : waiting.get(data.id);
      if (then) waiting.delete(data.id);
      return then?.(data) ?? [];
    },
  };
}
