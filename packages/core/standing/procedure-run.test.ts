import { expect, test } from 'vitest';
import { proseOf } from './procedure-run.ts';

test('findings in a line lose their Markdown, and keep their code', () => {
  expect(proseOf('## Dead code\n\n- `src/**/old.ts` is **never**\n  imported\n* Drop it\n')).toBe(
    'Dead code · `src/**/old.ts` is never imported · Drop it',
  );
});
