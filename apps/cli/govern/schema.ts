import { JSON_SCHEMAS } from '@steward/protocol';
import { Argument, type Command } from 'commander';
import { define } from '../commands/define.ts';
import { print } from '../output.ts';

export function addSchemaCommand(govern: Command): void {
  define(
    govern,
    'schema',
    'Print the JSON Schema of the contract, of state.toml or of a proof',
    'steward govern schema loop-contract > loop-contract.schema.json',
  )
    .addArgument(new Argument('[name]', 'the file').choices(Object.keys(JSON_SCHEMAS)).default('loop-contract'))
    .action((name: keyof typeof JSON_SCHEMAS) => print({ json: true }, JSON_SCHEMAS[name](), String));
}
