import { once } from 'node:events';
import fs from 'node:fs';
import { createServer } from 'node:http';
import { basename, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { createTar } from 'nanotar';
import { expect, onTestFinished, test } from 'vitest';
import { Upgrades } from './upgrades.ts';
import { sha256Of, Versions } from './versions.ts';

const env = { PATH: '/usr/bin:/bin' };
const archiveOf = (data) => gzipSync(createTar([{ name: 'bin/steward.js', data }]));

function newHome() {
  const home = fs.mkdtempSync('/tmp/steward-');
  onTestFinished(() => fs.rmSync(home, { recursive: true }));
  return home;
}

/** `send` answers the request for the archive whose checksum is given out. */
async function runnerOf(archive, send, installation = {}) {
  const server = createServer(({ url }, response) =>
    url.endsWith('.sha256') ? response.end(`${sha256Of(archive)}  name\n`) : send(response),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const [home, restarts] = [newHome(), []];
  const upgrades = new Upgrades({
    ...{ home, env, url: `http://127.0.0.1:${server.address().port}`, restartInto: (one) => restarts.push(one) },
    installation: { kind: 'archive', archive: 'old', ...installation },
  });
  const unpacked = () => (fs.existsSync(join(home, 'versions')) ? fs.readdirSync(join(home, 'versions')) : []);
  return { upgrades, restarts, unpacked };
}

const whole = archiveOf('new');
const cut = (response) => response.writeHead(200, { 'content-length': 9999 }).write('half', () => response.destroy());

test.each([
  ['is cut', whole, cut, 'Could not download'],
  ['is refused', whole, (response) => response.writeHead(502).end(), 'HTTP 502'],
  ['is another', whole, (response) => response.end(archiveOf('other')), 'does not match its checksum'],
  ['is no archive', Buffer.from('text'), (response) => response.end('text'), 'tar could not unpack'],
])('a download that %s changes nothing', async (_, archive, send, reason) => {
  const { upgrades, unpacked } = await runnerOf(archive, send);
  expect(await upgrades.answer()).toEqual({ ask: 'refused', reason: expect.stringContaining(reason) });
  expect(unpacked()).toEqual([]);
});

test.each([
  [{ kind: 'up' }, { reason: expect.stringContaining('a part of `steward up`') }],
  [{ kind: 'package' }, { reason: expect.stringContaining('from a checkout') }],
  [{ archive: sha256Of(whole) }, { restarting: false }],
])('%j fetches no archive', async (installation, reply) => {
  const { upgrades } = await runnerOf(whole, cut, installation);
  expect(await upgrades.answer()).toMatchObject(reply);
});

test('after a failure it can be asked again, and two requests at once restart it once, with nothing switched yet', async () => {
  const answers = [cut, (response) => response.end(whole)];
  const { upgrades, restarts, unpacked } = await runnerOf(whole, (response) => answers.shift()(response));
  await expect(upgrades.start()).rejects.toThrow('Could not download');
  expect(await Promise.all([upgrades.start(), upgrades.start()])).toEqual([true, true]);
  await expect.poll(() => restarts.map((folder) => basename(folder))).toEqual([sha256Of(whole).slice(0, 12)]);
  expect(unpacked()).toEqual([basename(restarts[0])]);
});

test('three versions are kept, among them the one that was current', async () => {
  const versions = new Versions(newHome());
  const folders = [];
  for (const data of ['1', '2', '3', '4', '5']) {
    folders.push(await versions.unpack(archiveOf(data), env));
    fs.utimesSync(folders.at(-1), Number(data), Number(data));
    if ('15'.includes(data)) versions.switchTo(folders.at(-1));
  }
  expect(folders.map((folder) => fs.existsSync(folder))).toEqual([true, false, false, true, true]);
  expect(fs.readFileSync(join(versions.link, 'bin/steward.js'), 'utf8')).toBe('5');
});
