/** A runner with procedures, under a contract or none. */
import { createHash } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { standingOfDuty, statusOf } from '@steward/core';
import { expect } from 'vitest';
import { parse, stringify } from 'yaml';
import { startGovernedHost } from '../proving/proving.fixture.ts';

export const sha256 = (text) => createHash('sha256').update(text).digest('hex');

export async function startWithProcedures(contract, options) {
  const host = await startGovernedHost(contract, options);
  const { control, sandbox, repository } = host;
  const file = join(sandbox.env.STEWARD_HOME, 'runner.yaml');
  const config = parse(readFileSync(file, 'utf8'));
  const duty = (kind, name) =>
    [...control.duties.values()].find((one) => one.kind === kind && one.name === name && one.projectId === 'shop');
  const runs = () => [...control.tasks.values()].filter(({ procedure }) => procedure);

  async function configure(top, own = {}, others = []) {
    writeFileSync(file, stringify({ ...config, ...top, checkouts: [{ ...config.checkouts[0], ...own }, ...others] }));
    await expect.poll(() => duty('procedure', top.procedures[0].name)).toBeDefined();
  }

  async function runNow(kind, name) {
    const answer = await control.ask({ ask: 'duty', dutyId: duty(kind, name).id, by: 'Owner', wish: { wish: 'run' } });
    return answer.line ?? answer.reason;
  }

  return {
    ...{ ...host, configure, duty, runs, runNow },
    standing: (kind, name) => duty(kind, name) && standingOfDuty(duty(kind, name)),
    untilRuns: (...statuses) => expect.poll(() => runs().map(statusOf)).toEqual(statuses),
    tip: () => repository.git('ls-remote', 'origin', 'refs/heads/main').split('\t')[0],
  };
}
