/** The play whose agent says too soon that it is done. The gate sends it back, and its repair is proven. */
import { commit, edit, finish, type Play, read, run, say, think, write } from '../agent/steps.ts';
import { TEST_HEAD } from './repository.ts';

const SOURCE = `const CODES = new Map([
  ['WELCOME10', { percent: 10 }],
  ['FIVEOFF', { cents: 500, fromCents: 2500 }],
]);

export class UnknownCode extends Error {
  constructor(code) {
    super(\`\${code} is not a discount code. Check its spelling.\`);
  }
}

/** What a code takes off a subtotal. Shoppers type codes in any case. */
export function discountFor(code, subtotal) {
  if (!code) return 0;
  const offer = CODES.get(code.trim());
  if (!offer) throw new UnknownCode(code);
  if (subtotal < (offer.fromCents ?? 0)) return 0;
  return offer.cents ?? Math.floor((subtotal * offer.percent) / 100);
}
`;

const TESTS = `${TEST_HEAD}import { checkOut } from '../src/cart.js';
import { discountFor, UnknownCode } from '../src/discount.js';

test('a percentage is rounded down to a whole cent', () => {
  assert.equal(discountFor('welcome10', 1999), 199);
});

test('a fixed amount needs its minimum', () => {
  assert.deepEqual([2499, 2500].map((cents) => discountFor('FIVEOFF', cents)), [0, 500]);
});

test('an unknown code is refused', () => {
  assert.throws(() => checkOut([{ cents: 1000, count: 1 }], { code: 'NOPE' }), UnknownCode);
});
`;

const OLD_TOTAL = '  return { subtotal, tax, shipping, total: subtotal + tax + shipping };';
const NEW_TOTAL = `  const discount = discountFor(code, subtotal);
  return { subtotal, discount, tax, shipping, total: subtotal - discount + tax + shipping };`;

const SUMMARY = `\`checkOut\` now takes a \`code\`, and returns the \`discount\` beside the total.

- \`WELCOME10\` takes off 10%, and \`FIVEOFF\` $5 from $25 up.
- An unknown code throws \`UnknownCode\`.

Three new tests cover these. **Tax is still charged on the full price**, which you may want to change.`;

export const DISCOUNTS: Play = {
  title: 'Apply discount codes at checkout',
  brief: `Shoppers should be able to enter a code at checkout.

| Code | Takes off |
|---|---|
| \`WELCOME10\` | 10% |
| \`FIVEOFF\` | $5, on orders of $25 or more |

- Codes are **not** case-sensitive.
- An unknown code is an error, and never ignored.`,
  turns: [
    () => [
      read('src/cart.js'),
      say('The codes get a module of their own, and checkOut subtracts what it returns.'),
      write('src/discount.js', SOURCE),
      edit(
        'src/cart.js',
        'import { shippingFor }',
        "import { discountFor } from './discount.js';\nimport { shippingFor }",
      ),
      edit('src/cart.js', 'checkOut(lines)', 'checkOut(lines, { code } = {})'),
      edit('src/cart.js', OLD_TOTAL, NEW_TOTAL),
      write('test/discount.test.js', TESTS),
      edit('README.md', 'Run the tests', 'Discount codes are listed in `src/discount.js`.\n\nRun the tests'),
      commit('Apply discount codes at checkout'),
      finish('Discount codes work, and all tests pass.'),
    ],
    () => [
      say('I had not run the tests, and the gate has: `welcome10` is refused, since the codes are in capitals.'),
      read('src/discount.js'),
      think(4000),
      edit('src/discount.js', 'code.trim()', 'code.trim().toUpperCase()'),
      run('node --test'),
      commit('Take discount codes in any case'),
      finish(SUMMARY),
    ],
  ],
};
