/**
 * A server, a worker and a runner as real processes, with a world, a shop that is deployed, and Ann in Telegram.
 * Only the model, the Bot API and systemd are stand-ins.
 */
import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { commandLine } from '@steward/core';
import { startFakeModel, startFakeTelegram } from '@steward/testkit';
import { expect, onTestFailed, onTestFinished } from 'vitest';
import { setApart } from '../../../runner/execution/apart.fixture.ts';
import { installShop, SHOP_FILES } from '../driver/shop.fixture.ts';
import { apiAt, COMMAND } from '../faults/stage.fixture.ts';
import { makeHost } from '../steward.fixture.ts';
import { startCluster } from '../up/apart.fixture.ts';
import { installStops, startWire, wrapProgram, writeScript } from './points.fixture.ts';

const GATE = { name: 'open', argv: ['sh', '-c', 'stop-at gate && grep -q open page'] };

export const soon = (look, message?: string) => expect.poll(look, { timeout: 60_000, message });

const linesOf = (path: string) => (existsSync(path) ? readFileSync(path, 'utf8').split('\n').filter(Boolean) : []);

/** With a remote that stops once it has taken a push to main, and before it has said so. */
function makeRepository(sandbox, name: string, files = {}) {
  const { path, remote, git } = sandbox.makeRepository(name, { files });
  writeScript(join(remote, 'hooks/post-receive'), `if grep -q ' refs/heads/main$'; then stop-at ${name}-pushed; fi`);
  const onRemote = (...args: string[]) => git('--git-dir', remote, ...args);
  const desk = join(sandbox.root, `anns-${name}`);
  return {
    path,
    tip: () => onRemote('rev-parse', 'main'),
    read: (file: string) => onRemote('show', `main:${file}`),
    branches: () => onRemote('branch', '--format=%(refname:short)').split('\n'),
    subjects: () => onRemote('log', '--reverse', '--format=%s', 'main').split('\n'),
    /** Ann's own commit, from a clone of her own. A null deletes. */
    push(subject: string, changes: Record<string, string | null>) {
      if (existsSync(desk)) git('-C', desk, 'pull');
      else git('clone', remote, desk);
      for (const [file, text] of Object.entries(changes)) {
        if (text === null) git('-C', desk, 'rm', file);
        else writeFileSync(join(desk, file), text);
      }
      for (const args of [['add', '.'], ['commit', '-m', subject], ['push']]) git('-C', desk, ...args);
      return onRemote('rev-parse', 'main');
    },
  };
}

/** The shipped driver, and the programs that it and the runner call, each with its stops. They keep their own count. */
function installHooks(sandbox, unit) {
  const [driver, applies, restarts] = ['driver', 'applies', 'restarts'].map((name) => join(sandbox.root, name));
  const drive = `${commandLine([...COMMAND, ...unit.options])} --wait 5`;
  writeScript(
    driver,
    `[ "$1" = apply ] || exec ${drive} "$1"
request=$(cat); echo "$request" >>${applies}
echo "$request" | ${drive} apply; code=$?
stop-at applied; exit $code`,
  );
  wrapProgram(
    sandbox,
    'systemctl',
    `[ "$2" = restart ] || exec $real "$@"
stop-at restarting; cat ${unit.folder}/current/REVISION >>${restarts}
$real "$@"; code=$?
stop-at restarted; exit $code`,
  );
  wrapProgram(
    sandbox,
    'git',
    `case "$*" in
*'worktree add'*/conversations/*) stop-at turn-folder ;;
*'update-ref refs/steward/tasks/'*) stop-at task-unwritten; kill -0 $PPID && $real "$@" && exec stop-at task-written; exit ;;
esac
exec $real "$@"`,
  );
  return {
    driver,
    applies: () => linesOf(applies).map((line) => JSON.parse(line).revision),
    restarts: () => linesOf(restarts),
  };
}

/** Ann is the owner. She has her own chat with the bot, and a forum that is linked to the world. */
async function inviteAnn(api, bot, world: string) {
  await api.telegram.setBot({ token: bot.token });
  const [ann, forum] = [bot.person('Ann'), bot.group('Team', { forum: true })];
  ann.open((await api.telegram.link()).url);
  await soon(() => ann.chat.messages).toHaveLength(1);
  ann.open((await api.telegram.linkGroup({ project: world })).url, forum);
  await soon(() => forum.messages).toHaveLength(1);
  for (const chat of [ann.chat, forum]) chat.delete(chat.messages[0]);
  return { ann, forum };
}

export async function setStage() {
  const undoing = [];
  const onEnd = (undo) => undoing.unshift(undo);
  onTestFinished(async () => {
    for (const undo of undoing) await undo();
  });

  const [model, telegram] = await Promise.all([startFakeModel(), startFakeTelegram()]);
  onEnd(() => Promise.all([model.close(), telegram.close()]));
  const host = await makeHost({ command: COMMAND, modelUrl: model.url });
  onEnd(host.remove);
  const { sandbox } = host;
  const home = sandbox.env.STEWARD_HOME;
  const plane = { STEWARD_HOME: join(sandbox.root, 'plane'), STEWARD_TELEGRAM_API: telegram.url };
  const cluster = await startCluster(host, plane);
  onEnd(cluster.remove);
  const [server] = await Promise.all([cluster.start('server'), cluster.start('worker')]);
  const api = apiAt(
    server.url,
    JSON.parse((await host.run(['token', 'create', '--json'], { env: plane })).stdout).token,
  );
  const wire = await startWire(server.url);
  onEnd(wire.close);

  const stopAt = installStops(sandbox);
  const unit = await installShop(sandbox);
  onEnd(unit.stop);
  const hooks = installHooks(sandbox, unit);
  const contract = JSON.stringify({ version: 1, gates: [GATE] });
  const world = makeRepository(sandbox, 'world');
  const shop = makeRepository(sandbox, 'shop', { ...SHOP_FILES, 'loop-contract.yaml': contract });

  const top = { version: 1, smallModel: 'off', execution: setApart(sandbox) };
  const configure = (checkouts) => writeFileSync(join(home, 'runner.yaml'), JSON.stringify({ ...top, checkouts }));
  configure([]);
  await host.json('runner', 'pair', wire.url, (await api.pairings.create({})).code);
  let child = null;
  let log: string[] = [];
  const runner = {
    async start() {
      child = host.run(['runner', 'run']);
      const said = await Promise.race([once(child.stderr, 'data'), child.then(({ stderr }) => stderr)]);
      expect(`${said}`).toContain('The runner is dialling');
    },
    async kill() {
      child.kill('SIGKILL');
      return (await child).signal;
    },
    journaled: (type: string) =>
      linesOf(join(home, 'runner/journal.jsonl'))
        .map((line) => JSON.parse(line).event)
        .filter((event) => event?.type === type),
  };
  onEnd(async () => {
    await runner.kill();
    log = linesOf(join(home, 'logs/steward.log'));
  });
  onTestFailed(() => console.error(log.join('\n')));
  await runner.start();
  await soon(async () => (await api.runners.list({}))[0].connected).toBe(true);

  const [worldId, shopId] = [
    (await api.projects.add({ path: world.path })).id,
    (await api.projects.add({ path: shop.path, publish: 'direct' })).id,
  ];
  const targets = [{ name: 'production', driver: [hooks.driver], every: '2s', escalateAfter: '1s' }];
  const watchShop = (probes) =>
    configure([
      { project: worldId, path: world.path, baseBranch: 'main', world: true },
      { project: shopId, path: shop.path, baseBranch: 'main', allowDirect: true, targets, probes },
    ]);
  watchShop([]);

  return {
    ...{ api, model, wire, stopAt, runner, ...(await inviteAnn(api, telegram.bot, worldId)) },
    world: { ...world, folder: join(top.execution.workRoot, 'world', worldId) },
    shop: { ...shop, ...hooks, url: unit.url, page: unit.page, addProbe: (probe) => watchShop([probe]) },
    duty: async (name: string) => (await api.duties.list({})).find((duty) => duty.name === name),
    card: async (title: string) => {
      const found = (await api.tasks.list({})).find((card) => card.title === title);
      return found && api.tasks.get({ id: found.id });
    },
  };
}
