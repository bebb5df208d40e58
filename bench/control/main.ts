/** What the control plane holds, how quickly it answers, and what it costs at rest. Linux only, since it reads /proc. */
import { parseArgs } from 'node:util';
import { targetsFor } from '../watch/targets.ts';
import { measureEvents } from './events.ts';
import { measureIdle } from './idle.ts';
import { measurePages } from './pages.ts';
import { withStage } from './stage.ts';

const { values: options } = parseArgs({
  options: { check: { type: 'boolean' }, only: { type: 'string' }, seconds: { type: 'string', default: '60' } },
});
const target = targetsFor(options);
const seconds = Number(options.seconds);

const parts = {
  events: () => withStage((stage) => measureEvents(stage, target, seconds)),
  pages: () => withStage((stage) => measurePages(stage, target)),
  idle: () => measureIdle(target),
};
const chosen = Object.entries(parts).filter(([name]) => [name, undefined].includes(options.only));
if (
  chosen.length === 0 ||
  !Number.isInteger(seconds) ||
  seconds < 1 ||
  seconds > 3600 ||
  process.platform !== 'linux'
) {
  console.error(`This runs on Linux, with --check, --only ${Object.keys(parts).join('|')} and --seconds 1 to 3600.`);
  process.exit(2);
}
for (const [, measure] of chosen) await measure();
