/** `npm run schemas` writes the JSON Schemas in schemas/ again, after a change to a file's format. */
import { execFileSync } from 'node:child_process';
import { readdirSync, writeFileSync } from 'node:fs';
import { prepare, ROOT } from './prepare.js';

await prepare(['node']);
for (const file of readdirSync(`${ROOT}/schemas`)) {
  const args = ['dist/cli.js', 'govern', 'schema', file.replace('.schema.json', '')];
  writeFileSync(`${ROOT}/schemas/${file}`, execFileSync(process.execPath, args, { cwd: ROOT }));
}
execFileSync('npx', ['biome', 'format', '--write', 'schemas'], { cwd: ROOT, stdio: 'inherit' });
