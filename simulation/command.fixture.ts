/** `npm run simulate`. It is a fixture because it starts PostgreSQL as the tests do. */
import { Command, InvalidArgumentError, Option } from 'commander';
import { loadSimulation } from './bundle.ts';
import { openScratchDatabase } from './database.fixture.ts';
import { BUGS } from './planted.ts';

const PROGRESS_EVERY = 500;

function whole(text: string) {
  if (!/^[1-9]\d{0,8}$/.test(text)) throw new InvalidArgumentError('Give a whole number from 1 to 999999999.');
  return Number(text);
}

const { seeds, from, seed, plant } = new Command('npm run simulate --')
  .description('Runs the seeded simulation, and exits 1 if any seed breaks a promise.')
  .option('--seeds <count>', 'how many seeds to run', whole, 300)
  .option('--from <seed>', 'the first of them', whole, 1)
  .addOption(new Option('--seed <seed>', 'replay one, with its trace').argParser(whole).conflicts(['seeds', 'from']))
  .addOption(new Option('--plant <bug>', 'plant a bug, to see it caught').choices(Object.keys(BUGS)))
  .parse()
  .opts();

const simulate = await loadSimulation(new URL('../..', import.meta.url), plant ?? 'night', plant ? [BUGS[plant]] : []);
const { prisma, remove } = await openScratchDatabase();
const totals = {};
const began = performance.now();
let [done, failed, isStopped] = [0, 0, false];
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => (isStopped = true));
try {
  for (; done < (seed ? 1 : seeds) && !isStopped; done++) {
    const { lines, broken, counts } = await simulate(prisma, seed ?? from + done);
    if (seed) console.log(lines.join('\n'));
    else if (broken)
      console.log(`${broken}. Replay it: npm run simulate -- --seed ${from + done}${plant ? ` --plant ${plant}` : ''}`);
    if (broken) failed++;
    for (const [what, count] of Object.entries(counts)) totals[what] = (totals[what] ?? 0) + count;
    if ((done + 1) % PROGRESS_EVERY === 0) console.error(`${done + 1} of ${seeds}`);
  }
} finally {
  await remove();
}
if (!seed) {
  for (const what of Object.keys(totals).sort()) console.log(`${String(totals[what]).padStart(8)}  ${what}`);
  console.log(
    `${done} seeds in ${Math.round((performance.now() - began) / 1000)} s, of which ${failed} broke a promise.`,
  );
}
process.exitCode = failed > 0 || isStopped ? 1 : 0;
