/** A small service for a repository to hold, and the unit that runs it under the stand-in systemctl. */
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { installStandInSupervisors } from '../../../packages/testkit/supervisors/index.ts';
import { holdPort } from '../steward.fixture.ts';

export const SHOP_FILES = {
  'serve.js': `const { readFileSync, existsSync } = require('node:fs');
const read = (name) => readFileSync(__dirname + '/' + name, 'utf8').trim();
const isWell = !existsSync(__dirname + '/broken');
require('node:http')
  .createServer(({ url }, response) =>
    url === '/healthz' ? response.writeHead(isWell ? 200 : 500).end(JSON.stringify({ revision: read('REVISION') })) : response.end(read('page')))
  .listen(process.env.PORT, '127.0.0.1');
`,
  page: 'open\n',
};

export async function installShop({ root, env }) {
  const { port, close } = await holdPort();
  await close();
  const [folder, url, unit] = [join(root, 'shop'), `http://127.0.0.1:${port}`, join(root, 'shop.service')];
  installStandInSupervisors(join(root, 'bin'), 'systemd');
  writeFileSync(
    unit,
    `[Service]\nExecStart=${process.execPath} ${folder}/current/serve.js\nEnvironment=PORT=${port}\n`,
  );
  const systemctl = (...args) => execFileSync('systemctl', ['--user', ...args], { env });
  systemctl('enable', unit);
  systemctl('daemon-reload');
  return {
    ...{ folder, url, stop: () => systemctl('stop', 'shop') },
    options: ['driver', 'systemd', '--user', '--unit', 'shop', '--root', folder, '--health', `${url}/healthz`],
    page: () =>
      fetch(url).then(
        (response) => response.text(),
        () => null,
      ),
  };
}
