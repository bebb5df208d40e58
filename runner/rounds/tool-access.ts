import { createHmac, timingSafeEqual } from 'node:crypto';

export type Caller = { taskId: string; round: number };

/** Rounds count from 1. A caller with this in their place is a conversation's turn, and `taskId` is the turn's id. */
export const NO_ROUND = 0;

/** How a session reaches the runner. A token is derived from its round, so it works again after a restart. */
export class ToolAccess {
  port = 0;

  constructor(private readonly secret: string) {}

  url(path: '/mcp' | '/pre-push'): string {
    return `http://127.0.0.1:${this.port}${path}`;
  }

  tokenFor({ taskId, round }: Caller): string {
    const name = `${taskId}.${round}`;
    return `${name}.${createHmac('sha256', this.secret).update(name).digest('hex')}`;
  }

  tokenForTurn(turnId: string): string {
    return this.tokenFor({ taskId: turnId, round: NO_ROUND });
  }

  callerOf(authorization: string | undefined): Caller | null {
    const token = authorization?.replace(/^Bearer /, '') ?? '';
    const [taskId = '', round] = token.split('.');
    const caller = { taskId, round: Number(round) };
    const [given, expected] = [Buffer.from(token), Buffer.from(this.tokenFor(caller))];
    return given.length === expected.length && timingSafeEqual(given, expected) ? caller : null;
  }
}
