import { existsSync } from 'node:fs';
import type { Check } from '@steward/protocol';
import type { Command } from 'commander';
import { api } from '../api.ts';
import { explain } from '../explain.ts';
import { stewardHome } from '../home.ts';
import { pairingPath } from '../host/pairing.ts';
import { align, type Format, print } from '../output.ts';
import { define } from './define.ts';

const ON_A_WORK_HOST = 'This is a work host: `steward runner check` checks its runner, and needs no token.';

export const describeChecks = (checks: Check[]): string =>
  align(checks.map(({ ok, name, text }) => [ok ? 'ok' : 'FAIL', name, text]));

/** What can be told of this host without Steward. */
async function checkAlone(error: unknown): Promise<Check[]> {
  const { checkHost } = await import('@steward/runner');
  const home = stewardHome();
  const text = explain(error, 'steward doctor') + (existsSync(pairingPath(home)) ? ` ${ON_A_WORK_HOST}` : '');
  return [{ name: 'Steward', ok: false, text }, ...(await checkHost(home, process.env))];
}

export function addDoctorCommand(program: Command): void {
  const summary = 'Check that work can go on unattended. Exits 1 if a check fails';
  define(program, 'doctor', summary, 'steward doctor').action(async (format: Format) => {
    const checks = await api.away.check().catch(checkAlone);
    print(format, checks, describeChecks);
    if (checks.some(({ ok }) => !ok)) process.exitCode = 1;
  });
}
