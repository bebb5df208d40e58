import { expect, test } from 'vitest';
import { makeLog } from './log.ts';

test('a line is JSON, and holds no secret however that got in', () => {
  const env = {
    STEWARD_SECRET: 'made-up "secret" of this process',
    DATABASE_URL: 'postgresql://steward:madeUpPassword@db/steward',
    STEWARD_LOG_LEVEL: 'warn',
  };
  const lines = [];
  const log = makeLog(env, (line) => lines.push(line), { role: 'server' });
  log.info('Below the level');
  log.warn(
    {
      fault: `Error: ${env.STEWARD_SECRET} and madeUpPassword were refused`,
      frames: [`/api/auth/link?token=abcdef and stw_${'a1'.repeat(20)}`],
      request: { headers: { Cookie: 'a=b' }, runnerToken: ['c'], tokens: 12 },
    },
    'Cannot reach redis://:other@cache',
  );
  expect(lines.map((line) => JSON.parse(line))).toEqual([
    {
      ...{ level: 40, role: 'server', time: expect.stringMatching(/Z$/), msg: 'Cannot reach redis://[redacted]@cache' },
      fault: 'Error: [redacted] and [redacted] were refused',
      frames: ['/api/auth/link?token=[redacted] and [redacted]'],
      request: { headers: { Cookie: '[redacted]' }, runnerToken: '[redacted]', tokens: 12 },
    },
  ]);
  expect(() => makeLog({ STEWARD_LOG_LEVEL: 'loud' }, () => {})).toThrow('must be one of: debug, info, warn, error');
});
