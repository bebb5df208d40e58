import type { Check } from '@steward/protocol';
import type { Command } from 'commander';
import { api } from '../api.ts';
import { explain } from '../explain.ts';
import { stewardHome } from '../home.ts';
import { align, type Format, print } from '../output.ts';
import { define } from './define.ts';

export const describeChecks = (checks: Check[]): string =>
  align(checks.map(({ ok, name, text }) => [ok ? 'ok' : 'FAIL', name, text]));

/** What can be told of this host without Steward. */
async function checkAlone(error: unknown): Promise<Check[]> {
  const { checkHost } = await import('@steward/runner');
  const steward = { name: 'Steward', ok: false, text: explain(error, 'steward doctor') };
  return [steward, ...(await checkHost(stewardHome(), process.env))];
}

export function addDoctorCommand(program: Command): void {
  const summary = 'Check that work can go on unattended. Exits 1 if a check fails';
  define(program, 'doctor', summary, 'steward doctor').action(async (format: Format) => {
    const checks = await api.away.check().catch(checkAlone);
    print(format, checks, describeChecks);
    if (checks.some(({ ok }) => !ok)) process.exitCode = 1;
  });
}
