import { expect, test } from 'vitest';
import { redrawn, SAMPLES, sample } from './claude/samples.fixture.ts';
import { readCapture } from './reading.ts';

const error = sample('api-500-final');
const ruleOf = (capture, rule) => readCapture(capture, [{ name: 'mine', ...rule }]).rule;

test('a person’s rule needs all its texts, in any case and however they wrap, on its own agent’s screen', () => {
  const wrapped = redrawn(error, 'Internal server', 'Inter\n  nal \u001b[1mserver');
  expect(ruleOf(wrapped, { contains: ['INTERNAL server', 'API Error'] })).toBe('mine');
  expect(ruleOf(error, { contains: ['Internal server', 'proxy'] })).toBe('failure_recorded');
  expect(ruleOf(error, { contains: ['Internal server'], agent: 'codex' })).toBe('failure_recorded');
});

test('text that has scrolled up no longer matches', () => {
  const old = { ...error, screen: `VPN is down\n${'  more\n'.repeat(20)}${error.screen}` };
  expect(ruleOf(old, { contains: ['VPN is down'] })).toBe('failure_recorded');
});

test('no screen that a person’s rule matches takes a key', () => {
  for (const capture of SAMPLES) {
    const reading = readCapture({ ...capture, agent: 'claude' }, [{ name: 'all', contains: ['e'] }]);
    expect(reading).toMatchObject({
      mayType: false,
      state: expect.stringMatching(/unknown|permission|question|ended/),
    });
  }
});
