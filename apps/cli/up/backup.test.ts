import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fingerprintOf } from '@steward/control';
import { lockFolder } from '@steward/lock';
import { expect, onTestFinished, test } from 'vitest';
import { column } from '../../../packages/db/scratch.fixture.ts';
import { seedDatabase } from '../../../packages/db/testing.fixture.ts';
import { compiledCli } from '../job/run.fixture.ts';
import { saveService } from '../service/record.ts';
import { makeHost } from '../steward.fixture.ts';
import { startPostgres } from './servers.fixture.ts';

const CLI = await compiledCli();
const SECRET = 'a secret that is made up for the tests';

test('the commands take a backup and its secret from the embedded database to PostgreSQL, and on to another home', async () => {
  const { sandbox, run, json, remove } = await makeHost({ command: [process.execPath, CLI] });
  onTestFinished(remove);
  const home = sandbox.env.STEWARD_HOME;
  const file = join(sandbox.root, 'steward.backup');
  const [DATABASE_URL] = await Promise.all([startPostgres(), seedDatabase(home)]);
  const other = { DATABASE_URL, STEWARD_HOME: join(sandbox.root, 'other') };
  const problemOf = async (args, env = other) => (await run(args, { env })).stderr;
  writeFileSync(join(home, 'secret'), SECRET);

  expect(await json('backup', file)).toMatchObject({ file, hasSecret: true });
  const piped = await run(['restore', '-', '--json'], { env: other, inputFile: file });
  expect(JSON.parse(piped.stdout)).toMatchObject({ secret: 'saved' });
  expect(readFileSync(join(other.STEWARD_HOME, 'secret'), 'utf8').trim()).toBe(SECRET);
  expect(readdirSync(other.STEWARD_HOME)).toEqual(['secret']);

  await column(
    DATABASE_URL,
    `INSERT INTO "User" (id, name, "updatedAt") VALUES ('owner', 'Owner', now());
     INSERT INTO "ApiToken" (id, "userId", name, hash, "isHost") VALUES ('host', 'owner', '', '${fingerprintOf(SECRET)}', true)`,
  );
  const stranger = { DATABASE_URL, STEWARD_HOME: join(sandbox.root, 'stranger'), STEWARD_SECRET: `not ${SECRET}` };
  expect(await problemOf(['backup', file], stranger)).toContain(
    'Set STEWARD_SECRET as Steward has it, or add --no-secret',
  );
  const service = { version: 1, role: 'up', kind: 'systemd', file: 'unit', kept: { DATABASE_URL } };
  saveService(other.STEWARD_HOME, service);
  const laterShell = { STEWARD_HOME: other.STEWARD_HOME };
  const made = await run(['backup', '-', '--no-secret'], { env: laterShell, stdout: { file } });
  expect(made.stderr).toContain('from PostgreSQL');
  saveService(home, service);
  onTestFinished((await lockFolder(home)).release);
  expect(
    await Promise.all([
      problemOf(['restore', file, '--replace'], stranger),
      problemOf(['restore', file, '--replace'], {}),
      problemOf(['backup', file], { DATABASE_URL: '' }),
      problemOf(['backup', join(home, 'secret')]),
    ]),
  ).toEqual([
    expect.stringContaining('This backup was made without its secret'),
    expect.stringContaining(`Steward is running on ${home}. Stop it with \`systemctl --user stop steward-`),
    expect.stringContaining('Steward is running, but its embedded database is not'),
    expect.stringContaining('exists and is not a backup'),
  ]);
});
