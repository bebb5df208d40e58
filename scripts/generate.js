/** Writes the Prisma client to packages/db/generated. */
import { execFileSync } from 'node:child_process';

execFileSync(process.execPath, ['node_modules/prisma/build/index.js', 'generate', '--no-hints'], {
  cwd: new URL('..', import.meta.url),
  stdio: 'inherit',
  // Generating never runs the schema engine, but would download it unless told where one is.
  env: { ...process.env, PRISMA_SCHEMA_ENGINE_BINARY: process.execPath, CHECKPOINT_DISABLE: '1' },
});
