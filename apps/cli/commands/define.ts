import { type Command, InvalidArgumentError } from 'commander';

export const withExample = (command: Command, example: string): Command =>
  command.addHelpText('after', `\nExample:\n  ${example}`);

/** A command that only holds others. */
export const defineGroup = (parent: Command, name: string, summary: string, example: string): Command =>
  withExample(parent.command(name).description(summary), example);

/** Every command has an example and takes `--json`, before or after its name. */
export const define = (parent: Command, usage: string, summary: string, example: string): Command =>
  defineGroup(parent, usage, summary, example)
    .option('--json', 'print JSON')
    .hook('preAction', (command) => void command.setOptionValue('json', command.optsWithGlobals().json));

export const wholeNumberFrom =
  ({ min, max }: { min: number; max: number }) =>
  (text: string): number => {
    const value = /^[+-]?\d+$/.test(text.trim()) ? Number(text) : Number.NaN;
    if (value >= min && value <= max) return value;
    throw new InvalidArgumentError(`It must be a whole number from ${min} to ${max}.`);
  };

/** How a choice is handed back to the project, or to the user's own agent settings. */
export const meansUnset = (text: string): boolean => ['', 'inherit', 'null'].includes(text);
