import { expect, test } from 'vitest';
import { sh, startGoverning } from '../../../runner/govern/loop/loop.fixture.ts';
import { describeEnding } from './describe-ending.ts';

test('green gates are not passed off as the work of a maker that did none', async () => {
  const shop = await startGoverning({ maker: sh('echo All done.') }, { answer: '42\n' });
  const told = describeEnding(await shop.run());
  expect(told).toMatch(/^Proven.*The maker changed nothing/s);
  expect(told).not.toContain('has it now');
});
