/** Prisma's schema engine as WebAssembly, which needs no download and here touches no database. */
import { readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { bindMigrationAwareSqlAdapterFactory } from '@prisma/driver-adapter-utils';
import * as bindings from '@prisma/schema-engine-wasm/schema_engine_bg';

const folder = dirname(createRequire(import.meta.url).resolve('@prisma/schema-engine-wasm'));
const { instance } = await WebAssembly.instantiate(readFileSync(join(folder, 'schema_engine_bg.wasm')), {
  './schema_engine_bg.js': bindings,
});
bindings.__wbg_set_wasm(instance.exports);
if (typeof instance.exports.__wbindgen_start === 'function') instance.exports.__wbindgen_start();

/** The engine insists on a connection, if only to learn the dialect. */
const dialect = /** @type {const} */ ({ provider: 'postgres', adapterName: 'offline' });
const connect = async () => ({
  ...dialect,
  getConnectionInfo: () => ({ schemaName: 'public', supportsRelationJoins: true }),
  queryRaw: async () => ({ columnNames: [], columnTypes: [], rows: [] }),
  executeRaw: async () => 0,
  executeScript: async () => {},
  startTransaction: () => Promise.reject(new Error('Comparing schemas needs no transaction')),
  dispose: async () => {},
});

/**
 * @param {string | null} content
 * @returns {import('@prisma/schema-engine-wasm').DiffTarget}
 */
const side = (content) =>
  content === null ? { tag: 'empty' } : { tag: 'schemaDatamodel', files: [{ path: 'schema.prisma', content }] };

/**
 * The SQL that turns one schema into another, or null when their tables are the same.
 * @param {string | null} from null for an empty database
 * @param {string} to
 * @returns {Promise<string | null>}
 */
export async function diffSchemas(from, to) {
  const adapter = bindMigrationAwareSqlAdapterFactory({ ...dialect, connect, connectToShadowDb: connect });
  const engine = await bindings.SchemaEngine.new({ datamodels: [['schema.prisma', to]] }, () => {}, adapter);
  const { stdout } = await engine.diff({
    from: side(from),
    to: side(to),
    script: true,
    exitCode: null,
    filters: { externalTables: [], externalEnums: [] },
  });
  // Even with IF NOT EXISTS, creating the default schema takes a right that a database's user may lack.
  const sql = (stdout ?? '').replace(/^-- CreateSchema\n.*"public";\n+/, '').trim();
  return /^(?!--)\S/m.test(sql) ? `${sql}\n` : null;
}

/**
 * The schema's files as one text.
 * @param {string} path their folder
 * @returns {string}
 */
export function readSchema(path) {
  const names = readdirSync(path).filter((name) => name.endsWith('.prisma'));
  return names
    .sort()
    .map((name) => readFileSync(join(path, name), 'utf8'))
    .join('\n');
}
