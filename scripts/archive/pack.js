/**
 * What the control plane serves to a work host. The archive is laid out as the package is, with only what a host runs.
 * The same source gives the same bytes, so that a checksum names a version.
 */
import { readdirSync, readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { gzipSync } from 'node:zlib';
import { createTar } from 'nanotar';

/** @typedef {{ path: string, contents: Uint8Array }} File */

const PTY = 'node_modules/node-pty';
const PLATFORMS = ['darwin-arm64', 'darwin-x64', 'linux-arm64', 'linux-x64'];
const HOST_PROGRAMS = ['cli.js', 'runner.js'];

/** @returns {string[]} */
function ptyFiles() {
  const libraries = ['index', 'unixTerminal', 'terminal', 'eventEmitter2', 'utils'].map((name) => `lib/${name}.js`);
  const prebuilds = PLATFORMS.flatMap((platform) =>
    readdirSync(`${PTY}/prebuilds/${platform}`)
      .sort()
      .map((name) => `prebuilds/${platform}/${name}`),
  );
  return ['package.json', 'LICENSE', ...libraries, ...prebuilds].map((name) => `${PTY}/${name}`);
}

/**
 * @param {File[]} programs
 * @returns {File[]}
 */
export function downloadsOf(programs) {
  const { version, type, engines } = JSON.parse(readFileSync('package.json', 'utf8'));
  const files = [
    { name: 'package.json', data: JSON.stringify({ name: 'steward-runner', version, type, engines }) },
    { name: 'scripts/launch.js', data: readFileSync('scripts/archive/launch.js') },
    ...['bin/steward.js', ...ptyFiles()].map((name) => ({ name, data: readFileSync(name) })),
    ...programs
      .filter(({ path }) => HOST_PROGRAMS.includes(basename(path)))
      .map(({ path, contents }) => ({ name: `dist/${basename(path)}`, data: contents })),
  ];
  const tar = createTar(
    files.map((file) => ({ ...file, attrs: { mode: /^bin\/|spawn-helper$/.test(file.name) ? '755' : '644' } })),
    { attrs: { mtime: Date.UTC(2020, 0), uid: 0, gid: 0 } },
  );
  const script = readFileSync('scripts/archive/install.sh', 'utf8').replace('@NODE@', engines.node.replace('>=', ''));
  return [
    { path: 'dist/downloads/steward-runner.tar.gz', contents: gzipSync(tar) },
    { path: 'dist/downloads/install.sh', contents: Buffer.from(script) },
  ];
}
