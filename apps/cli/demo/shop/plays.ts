/** The night's cards, and what each one's agent does. */
import {
  ask,
  commit,
  DIE,
  edit,
  FAIL,
  finish,
  type Play,
  read,
  run,
  type Step,
  say,
  type Turn,
  think,
  write,
} from '../agent/steps.ts';
import { DISCOUNTS } from './discounts.ts';
import { SHOP, TEST_HEAD } from './repository.ts';

/** The name under which scripted usage is counted and priced. */
export const MODEL = 'scripted-demo';

const TAX_TEST = `${TEST_HEAD}import { taxOn } from '../src/tax.js';

test('tax is rounded once for the whole order', () => {
  assert.equal(taxOn(Array(3).fill({ cents: 110, count: 1 })), 28);
});
`;

const TAX: Play = {
  title: 'Round tax once per order',
  brief: 'Three items at $1.10 are taxed 27¢, and our accountant makes it 28¢. Round the **order**, and not each line.',
  turns: [
    () => [
      read('src/tax.js'),
      say('Each line is rounded by itself, so the errors add up. A failing test comes first.'),
      write('test/tax.test.js', TAX_TEST),
      think(3000),
      FAIL,
      edit('src/tax.js', 'return lines', 'const exact = lines'),
      edit(
        'src/tax.js',
        'Math.round(cents * count * RATE), 0);',
        'cents * count * RATE, 0);\n  return Math.round(exact);',
      ),
      run('node --test'),
      commit('Round tax once per order'),
      finish('Tax is now summed exactly and rounded once. A new test has the accountant’s example.'),
    ],
  ],
};

const CSV = `const cell = (value) => \`"\${String(value).replaceAll('"', '""')}"\`;

export function toCsv(orders) {
  const rows = orders.map(({ id, customer, total }) => [id, customer, (total / 100).toFixed(2)]);
  return [['id', 'customer', 'total'], ...rows].map((row) => row.map(cell).join(',')).join('\\r\\n');
}
`;

const EXPORT: Play = {
  title: 'Export orders as CSV',
  brief: 'Bookkeeping wants a CSV with `id`, `customer` and `total`. Names may hold commas and quotes.',
  turns: [
    () => [
      read('src/cart.js'),
      write('src/export.js', CSV),
      think(5000),
      DIE,
      say('The export was written before the session ended, so only the commit is left.'),
      think(3000),
      commit('Export orders as CSV'),
      finish('`toCsv` in `src/export.js` quotes every cell, and writes totals in dollars. It has no test yet.'),
    ],
  ],
};

function shipFreeFrom(answer: string): Step[] {
  const named = /\d{1,6}/.exec(answer.replace(/ in \/\S+/, ''))?.[0];
  const dollars = Number(named ?? 50);
  const choice = named ? `as you said` : 'since I am scripted, and found no amount in your answer';
  return [
    edit('src/shipping.js', '499;', `499;\nconst FREE_FROM_CENTS = ${dollars * 100};`),
    edit('src/shipping.js', 'subtotal === 0', 'subtotal === 0 || subtotal >= FREE_FROM_CENTS'),
    commit('Ship large orders free'),
    finish(`Shipping is free from $${dollars}, ${choice}.`),
  ];
}

const SHIPPING: Play = {
  title: 'Ship large orders free',
  brief: 'Large orders should not pay the flat $4.99.',
  turns: [
    () => [
      read('src/shipping.js'),
      think(2000),
      ask('The brief does not say what counts as large. Should shipping be free from $50, or from $75?'),
      say('I have asked where free shipping starts, and will go on when I hear.'),
    ],
    shipFreeFrom,
  ],
};

const COUPONS: Play = {
  title: 'Remove the 2019 coupon table',
  brief: 'Nothing should read `legacy/` any more. Check that, then delete it.',
  turns: [
    () => [
      read('legacy/coupons.csv'),
      run('git grep -n legacy -- src test'),
      say('Nothing refers to it, so it can go.'),
      run('git rm -r legacy', 'Delete the old coupon table'),
      commit('Remove the 2019 coupon table'),
      finish('Nothing in `src/` or `test/` referred to `legacy/`, so it is deleted.'),
    ],
  ],
};

export const AFTER_DENIAL: Step[] = [finish('You denied the command, so I changed nothing.')];

const study = (passes: number): Step[] =>
  Array.from({ length: passes }, () => Object.keys(SHOP).flatMap((path) => [read(path), think(6000)])).flat();

const AUDIT: Play = {
  title: 'Audit how money is handled',
  brief: 'Read everything, and note any place where an amount is not in whole cents.',
  isLong: true,
  turns: [
    () => [
      say('This takes me about ten minutes. You can take control of my terminal, and press Esc.'),
      ...study(13),
      finish('Every stored amount is in whole cents, so nothing needed changing.'),
    ],
  ],
};

export const PLAYS = [DISCOUNTS, TAX, EXPORT, SHIPPING, COUPONS, AUDIT];

export const HAND_STARTED: Play = {
  title: 'Explain how a total is worked out',
  brief: '',
  turns: [() => [...study(2), say('A total is the subtotal, 8.5% tax on each line, and $4.99 for shipping.')]],
};

export const DRAFTS = [
  { title: 'Send a receipt by email', brief: 'A draft waits until you press **Run**.' },
  { title: 'Show prices in euros', brief: 'Any card that you run in the demo gets a scripted agent.' },
];

const quoted = (text: string): string =>
  text.split(/\n\n(?:Your task:|You are working)/)[0]?.replace(/^/gm, '> ') ?? '';

/** For whatever no script foresaw: a visitor's own card, or their feedback. */
const writeDown =
  (what: string, path: string): Turn =>
  (heard) => [
    say(`I am a scripted agent with no model behind me, so I can only write your ${what} down.`),
    think(2000),
    write(path, `# Your ${what}\n\nA scripted agent heard this. A real one would act on it.\n\n${quoted(heard)}\n`),
    commit(`Write down the ${what}`),
    finish(`I am one of the demo’s scripted agents, so I only wrote your ${what} down, in \`${path}\`.`),
  ];

/** `opening` is the conversation's first prompt. */
export function turnAt(opening: string, index: number): Turn {
  if (opening === HAND_STARTED.title) return HAND_STARTED.turns[index] ?? (() => [say('My script ends here.')]);
  const title = /^Your task: (.*)$/m.exec(opening)?.[1];
  const turns = PLAYS.find((play) => play.title === title)?.turns ?? [writeDown('card', 'notes/card.md')];
  return turns[index] ?? writeDown('feedback', `notes/feedback-${index - turns.length + 1}.md`);
}
