/** `steward govern`: contracts and loops in one repository, with no server. Each command loads the engine when it runs. */
import type { Command } from 'commander';
import { defineGroup } from '../commands/define.ts';
import { addGovernAckCommand } from './ack.ts';
import { addAuditCommand } from './audit.ts';
import { addGovernCeilingCommand } from './ceiling.ts';
import { addInitCommand } from './init.ts';
import { addGovernRunCommand } from './run.ts';
import { addSchemaCommand } from './schema.ts';
import { addGovernVerifyCommand } from './verify.ts';

export function addGovernCommands(program: Command): void {
  const govern = defineGroup(
    program,
    'govern',
    'Loop an agent until this repository’s own checks prove it done; needs no server',
    'steward govern init && steward govern run --goal "Make the parser tests pass"',
  );
  addInitCommand(govern);
  addAuditCommand(govern);
  addSchemaCommand(govern);
  addGovernRunCommand(govern);
  addGovernAckCommand(govern);
  addGovernVerifyCommand(govern);
  addGovernCeilingCommand(govern);
}
