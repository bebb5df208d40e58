/** Opens PGlite on disk so that a commit survives a power cut, which by default it does not. */
import { closeSync, existsSync, fsyncSync, openSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { type Extension, PGlite } from '@electric-sql/pglite';

type NodeFileSystem = { stream_ops: { fsync?: (stream: { nfd?: number }) => number } };

const SETTINGS = [
  // Emscripten passes on fsync alone; fdatasync, the default, does nothing there.
  'wal_sync_method=fsync',
  'min_wal_size=32MB',
  'max_wal_size=128MB',
  // A failed statement's text can hold what people wrote.
  'log_min_error_statement=panic',
];
const START_PARAMS = [
  ...PGlite.defaultStartParams.filter((param) => param !== '-F'),
  ...SETTINGS.flatMap((setting) => ['-c', setting]),
];

/** An extension runs before PostgreSQL starts, so what crash recovery writes is synced too. */
const realFsync = (sync: (descriptor: number) => void): Extension => ({
  name: 'fsync',
  async setup(_pg, options) {
    const hook = ({ NODEFS }: { NODEFS: NodeFileSystem }): void => {
      NODEFS.stream_ops.fsync = ({ nfd }): number => {
        if (nfd !== undefined) sync(nfd);
        return 0;
      };
    };
    return { emscriptenOpts: { ...options, preRun: [...options.preRun, hook] } };
  },
});

function syncPath(path: string): void {
  const descriptor = openSync(path, 'r');
  fsyncSync(descriptor);
  closeSync(descriptor);
}

/** The folder gets its name only once it is whole, so an interrupted first start leaves nothing half made. */
async function create(dataFolder: string): Promise<void> {
  const draft = `${dataFolder}.new`;
  rmSync(draft, { recursive: true, force: true });
  await (await PGlite.create(draft)).close();
  for (const entry of readdirSync(draft, { recursive: true, encoding: 'utf8' })) syncPath(join(draft, entry));
  syncPath(draft);
  renameSync(draft, dataFolder);
  syncPath(dirname(dataFolder));
}

type Options = { dataFolder: string; onFatal(cause: string): void; sync?(descriptor: number): void };

export async function openStorage({ dataFolder, onFatal, sync = fsyncSync }: Options): Promise<PGlite> {
  if (!existsSync(dataFolder)) await create(dataFolder);
  // PGlite would write a new database over the rest.
  if (!existsSync(join(dataFolder, 'PG_VERSION'))) throw new Error('its PG_VERSION file is missing');
  return PGlite.create(dataFolder, {
    startParams: START_PARAMS,
    extensions: { fsync: realFsync(sync) },
    onStderr(line: string): boolean {
      const cause = /^[\d\s:.-]*\w* ?\[\d+\] (?:FATAL|PANIC):\s+(.*)/.exec(line)?.[1];
      if (cause) onFatal(cause);
      return false;
    },
  });
}
