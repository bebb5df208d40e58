import { expect, test } from 'vitest';
import { matching } from './filters.ts';
import { walk } from './steering.ts';

const card = (number, title, more) => ({ id: `id${number}x`, number, title, priority: 0, agent: null, ...more });
const cards = [
  card(1, 'Fix login', { priority: 5, status: 'running', chip: { text: 'Stuck: API error', tone: 'steward' } }),
  card(12, 'Login (100%)', { agent: 'codex', status: 'queued' }),
  card(3, 'Totals', { priority: -1, status: 'running' }),
];

test.each([
  [{ search: 'LOGIN fix' }, [1]],
  [{ search: '#1' }, [1]],
  [{ search: '(100%' }, [12]],
  [{ search: 'api error' }, [1]],
  [{ search: 'id3x' }, [3]],
  [{ agent: 'claude' }, [1, 3]],
  [{ agent: 'claude', priority: 'low' }, [3]],
  [{ state: 'stuck' }, [1]],
])('%j leaves %j', (filters, numbers) => {
  expect(matching(cards, { search: '', ...filters }, 'claude').map(({ number }) => number)).toEqual(numbers);
});

test('keys walk past empty columns, and stop at the edges', () => {
  const grid = [[{ id: 'a' }, { id: 'b' }, { id: 'c' }], [], [{ id: 'd' }]];
  const keys = ['ArrowRight', 'ArrowLeft', 'ArrowUp', 'ArrowDown', 'Home', 'x'];
  expect(keys.map((key) => walk(grid, 'c', key))).toEqual(['d', undefined, 'b', 'c', 'a', undefined]);
});
