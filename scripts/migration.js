/** Writes the migration from the last migrated schema, of which a copy is kept, to the one in prisma/. */
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { diffSchemas, readSchema } from './schema-diff.js';

const MIGRATIONS = 'prisma/migrations';
const LAST_MIGRATED = `${MIGRATIONS}/migrated-schema.txt`;

const name = process.argv[2] ?? '';
if (!/^[a-z0-9][a-z0-9_-]{0,59}$/.test(name)) {
  console.error('Name the migration in lower case, as in: npm run db:migration -- add_labels');
  process.exit(1);
}

const schema = readSchema('prisma');
const sql = await diffSchemas(existsSync(LAST_MIGRATED) ? readFileSync(LAST_MIGRATED, 'utf8') : null, schema);
if (sql === null) {
  console.log('The schema needs no migration.');
} else {
  const folder = `${MIGRATIONS}/${new Date().toISOString().replace(/\D/g, '').slice(0, 14)}_${name}`;
  mkdirSync(folder, { recursive: true });
  writeFileSync(`${folder}/migration.sql`, sql);
  writeFileSync(`${MIGRATIONS}/migration_lock.toml`, 'provider = "postgresql"\n');
  writeFileSync(LAST_MIGRATED, schema);
  console.log(`Wrote ${folder}/migration.sql. Read it: a renamed column comes out as a drop and an add.`);
}
