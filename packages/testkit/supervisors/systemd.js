/** `systemctl --user` and `loginctl`. As with the real one, a unit's file is read at a reload and not before. */
import fs from 'node:fs';
import { basename, join } from 'node:path';
import { startJob, stateOf, stopJob } from './jobs.js';

const [state = '', program, ...args] = process.argv.slice(2);
const [verb, subject = ''] = args.filter((arg) => !arg.startsWith('-'));
const unit = basename(subject).replace(/(\.service)?$/, '.service');
const [enabled, loaded, running] = [
  join(state, `${unit}.enabled`),
  join(state, `${unit}.loaded`),
  join(state, 'running.json'),
];

/** @type {(complaint: string) => never} */
const fail = (complaint) => {
  console.error(complaint);
  process.exit(1);
};

/** @type {(line: string) => string[]} */
const wordsOf = (line) =>
  (line.match(/"(?:\\.|[^"\\])*"|\S+/g) ?? []).map((word) =>
    word
      .replace(/%(.)/g, (_, letter) => (letter === '%' ? '%' : fail(`Unknown specifier %${letter}`)))
      .replace(/^"(.*)"$/, '$1')
      .replace(/\\(.)/g, '$1'),
  );

/** @returns {import('./jobs.js').Job} */
function readUnit() {
  if (!fs.existsSync(loaded)) fail(`Unit ${unit} not found.`);
  const lines = fs.readFileSync(loaded, 'utf8').split('\n');
  /** @type {(key: string) => string[]} */
  const all = (key) => lines.filter((line) => line.startsWith(`${key}=`)).map((line) => line.slice(key.length + 1));
  const variables = all('Environment')
    .flatMap(wordsOf)
    .map((pair) => pair.split(/=(.*)/s));
  const [restart] = all('Restart');
  return {
    argv: wordsOf(all('ExecStart')[0] ?? '').map((word) =>
      word.replace(/\$(\$|\w+)/g, (_, name) => (name === '$' ? '$' : '')),
    ),
    env: { HOME: process.env.HOME, ...Object.fromEntries(variables) },
    output: join(state, 'output.log'),
    restart: restart === 'always' || restart === 'on-failure' ? restart : 'no',
    kills: all('KillMode')[0] === 'process' ? 'nothing' : 'cgroup',
  };
}

function reload() {
  for (const name of fs.readdirSync(state).filter((each) => each.endsWith('.loaded'))) fs.rmSync(join(state, name));
  for (const name of fs.readdirSync(state).filter((each) => each.endsWith('.enabled'))) {
    fs.copyFileSync(join(state, name), join(state, name.replace(/enabled$/, 'loaded')));
  }
}

const stop = () => (fs.existsSync(loaded) ? stopJob(running) : fail(`Unit ${unit} not loaded.`));

/** @type {Record<string, () => unknown>} */
const VERBS = {
  'systemctl show-environment': () => console.log(`HOME=${process.env.HOME}`),
  'systemctl enable': () => fs.existsSync(enabled) || fs.symlinkSync(fs.realpathSync(subject), enabled),
  'systemctl disable': () => fs.rmSync(enabled),
  'systemctl daemon-reload': reload,
  'systemctl start': () => startJob(running, readUnit()),
  'systemctl stop': stop,
  'systemctl reset-failed': () => {},
  'systemctl restart': () => stop().then(() => startJob(running, readUnit())),
  'systemctl is-active': () => stateOf(running)?.pid ?? fail('inactive'),
  'loginctl show-user': () => console.log(`Linger=${fs.existsSync(join(state, 'linger')) ? 'yes' : 'no'}`),
  'loginctl enable-linger': () =>
    fs.existsSync(join(state, 'no-linger'))
      ? fail('Could not enable linger: Access denied')
      : fs.writeFileSync(join(state, 'linger'), ''),
};

if (program === 'systemctl' && !args.includes('--user')) fail('Access denied');
await (VERBS[`${program} ${verb}`] ?? (() => fail(`The stand-in does not know ${verb}.`)))();
