/** The demo's repository as it starts: a shop's checkout, small enough to read, with tests that run. */
export const TEST_HEAD = `import assert from 'node:assert/strict';
import { test } from 'node:test';
`;

export const SHOP: Record<string, string> = {
  'README.md': `# demo-shop

The checkout of a small shop, made for Steward's demo. Amounts are whole cents.

Run the tests with \`node --test\`.
`,
  'package.json': `{
  "name": "demo-shop",
  "private": true,
  "type": "module"
}
`,
  'loop-contract.yaml': `# What "done" means here. Steward runs the gate itself, whatever an agent says.
version: 1
gates:
  - { name: test, argv: [node, --test], timeoutSeconds: 60 }
limits: { iterations: 4, noProgress: 2 }
`,
  'src/cart.js': `import { shippingFor } from './shipping.js';
import { taxOn } from './tax.js';

export function subtotalOf(lines) {
  return lines.reduce((sum, { cents, count }) => sum + cents * count, 0);
}

export function checkOut(lines) {
  const subtotal = subtotalOf(lines);
  const tax = taxOn(lines);
  const shipping = shippingFor(subtotal);
  return { subtotal, tax, shipping, total: subtotal + tax + shipping };
}
`,
  'src/tax.js': `const RATE = 0.085;

export function taxOn(lines) {
  return lines.reduce((sum, { cents, count }) => sum + Math.round(cents * count * RATE), 0);
}
`,
  'src/shipping.js': `const FLAT_CENTS = 499;

export function shippingFor(subtotal) {
  return subtotal === 0 ? 0 : FLAT_CENTS;
}
`,
  'legacy/coupons.csv': 'code,percent,expires\nSPRING19,10,2019-06-01\nWELCOME,5,2020-01-01\n',
  'test/cart.test.js': `${TEST_HEAD}import { checkOut } from '../src/cart.js';

test('a total is the goods, the tax and the shipping', () => {
  assert.equal(checkOut([{ cents: 1000, count: 2 }]).total, 2669);
});

test('an empty cart costs nothing', () => {
  assert.equal(checkOut([]).total, 0);
});
`,
};
