import { readContract } from '../contract/index.ts';
import { faultsOf } from './contract-faults.ts';

export const treeOf = (files) => ({ paths: Object.keys(files).sort(), read: (path) => files[path] ?? null });

export const packageWith = (scripts) => JSON.stringify({ name: 'shop', scripts }, null, 2);

export const faultsIn = (contract, files = {}) =>
  faultsOf(treeOf(files), readContract('loop-contract.yaml', Buffer.from(contract)));

export const withGate = (argv) =>
  `version: 1\nlimits: { minutes: 5 }\ngates:\n  - { name: test, argv: ${JSON.stringify(argv)} }\n`;
