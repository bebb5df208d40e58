/** What a database holds, asked of PostgreSQL itself, so that a table that is added later needs no code here. */
import type pg from 'pg';
import { LEDGER } from '../ledger.ts';

/** `sql` is the name as a statement must write it. */
export type Column = { name: string; sql: string; type: string };
export type Table = { name: string; sql: string; columns: Column[] };

const HERE = '(SELECT oid FROM pg_namespace WHERE nspname = current_schema())';
const notOfAnExtension = (oid: string): string =>
  `NOT EXISTS (SELECT FROM pg_depend WHERE objid = ${oid} AND deptype = 'e')`;

/** Every table but the ledger, without the columns that PostgreSQL computes. */
export async function readTables(client: pg.ClientBase): Promise<Table[]> {
  const { rows } = await client.query<Table>(`
    SELECT relname AS name, quote_ident(relname) AS sql,
      json_agg(
        json_build_object('name', attname, 'sql', quote_ident(attname), 'type', format_type(atttypid, atttypmod))
        ORDER BY attnum
      ) AS columns
    FROM pg_class JOIN pg_attribute ON attrelid = pg_class.oid
    WHERE relnamespace = ${HERE} AND relkind = 'r' AND relname <> '${LEDGER}' AND ${notOfAnExtension('pg_class.oid')}
      AND attnum > 0 AND NOT attisdropped AND attgenerated = ''
    GROUP BY relname ORDER BY relname`);
  return rows;
}

export async function hasLedger(client: pg.ClientBase): Promise<boolean> {
  return (
    (await client.query(`SELECT FROM pg_class WHERE relnamespace = ${HERE} AND relname = '${LEDGER}'`)).rowCount === 1
  );
}

/** The last value of each sequence that has given one. */
export async function readSequences(client: pg.ClientBase): Promise<Record<string, string>> {
  const { rows } = await client.query<{ name: string; last: string }>(`
    SELECT sequencename AS name, last_value::text AS last FROM pg_sequences
    WHERE schemaname = current_schema() AND last_value IS NOT NULL`);
  return Object.fromEntries(rows.map(({ name, last }) => [name, last]));
}

/** Statements that take foreign keys, triggers and plain indexes away and put them back. Between them, tables fill quickly and in any order. */
export async function readTies(client: pg.ClientBase): Promise<{ untie: string; tie: string }> {
  const { rows } = await client.query<{ untie: string; tie: string }>(`
    SELECT format('ALTER TABLE %s DROP CONSTRAINT %I;', conrelid::regclass, conname) AS untie,
      format('ALTER TABLE %s ADD CONSTRAINT %I %s;', conrelid::regclass, conname, pg_get_constraintdef(oid)) AS tie
    FROM pg_constraint WHERE connamespace = ${HERE} AND contype = 'f'
    UNION ALL
    SELECT format('DROP INDEX %s;', indexrelid::regclass), pg_get_indexdef(indexrelid) || ';'
    FROM pg_index JOIN pg_class ON pg_class.oid = indrelid WHERE relnamespace = ${HERE} AND NOT (indisunique OR indisexclusion)
    UNION ALL
    SELECT format('ALTER TABLE %s DISABLE TRIGGER %I;', tgrelid::regclass, tgname),
      format('ALTER TABLE %s ENABLE TRIGGER %I;', tgrelid::regclass, tgname)
    FROM pg_trigger JOIN pg_class ON pg_class.oid = tgrelid WHERE relnamespace = ${HERE} AND NOT tgisinternal`);
  return { untie: rows.map(({ untie }) => untie).join(''), tie: rows.map(({ tie }) => tie).join('') };
}

/** One by one, since Steward's role may use a schema that it does not own. */
export async function dropEverything(client: pg.ClientBase): Promise<void> {
  const { rows } = await client.query<{ sql: string }>(`
    SELECT format('DROP %s IF EXISTS %s CASCADE;', kind, name) AS sql FROM (
      SELECT oid, CASE relkind WHEN 'r' THEN 'TABLE' ELSE 'SEQUENCE' END AS kind, oid::regclass::text AS name
        FROM pg_class WHERE relnamespace = ${HERE} AND relkind IN ('r', 'S')
      UNION ALL SELECT oid, 'ROUTINE', oid::regprocedure::text FROM pg_proc WHERE pronamespace = ${HERE}
      UNION ALL SELECT oid, 'TYPE', oid::regtype::text FROM pg_type WHERE typnamespace = ${HERE} AND typtype = 'e'
    ) AS found WHERE ${notOfAnExtension('found.oid')} ORDER BY kind <> 'TABLE'`);
  await client.query(rows.map(({ sql }) => sql).join(''));
}
