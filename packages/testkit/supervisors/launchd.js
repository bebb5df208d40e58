/** `launchctl`, for one job. As with the real one, a job that is loaded cannot be loaded again. */
import fs from 'node:fs';
import { join } from 'node:path';
import { startJob, stateOf, stopJob } from './jobs.js';

const [state = '', , verb = '', target = '', file = ''] = process.argv.slice(2);
const running = join(state, 'running.json');

/** @type {(complaint: string) => never} */
const fail = (complaint) => {
  console.error(complaint);
  process.exit(1);
};

/** @type {(xml: string) => string[]} */
const textsIn = (xml) =>
  [...xml.matchAll(/<(?:key|string)>([^<]*)</g)].map(([, text = '']) =>
    text.replaceAll('&lt;', '<').replaceAll('&gt;', '>').replaceAll('&amp;', '&'),
  );

/** @returns {import('./jobs.js').Job} */
function readPlist() {
  const plist = fs.readFileSync(file, 'utf8');
  /** @type {(key: string) => string} */
  const valueAt = (key) => new RegExp(`<key>${key}</key>\\s*(<\\w+/>|<(\\w+)>.*?</\\2>)`, 's').exec(plist)?.[1] ?? '';
  const pairs = textsIn(valueAt('EnvironmentVariables')).flatMap((text, at, all) =>
    at % 2 ? [] : [[text, all[at + 1]]],
  );
  return {
    argv: textsIn(valueAt('ProgramArguments')),
    env: { HOME: process.env.HOME, ...Object.fromEntries(pairs) },
    output: textsIn(valueAt('StandardErrorPath'))[0] ?? '/dev/null',
    restart:
      valueAt('KeepAlive') === '<true/>' ? 'always' : valueAt('SuccessfulExit') === '<false/>' ? 'on-failure' : 'no',
    kills: valueAt('AbandonProcessGroup') === '<true/>' ? 'nothing' : 'group',
  };
}

const job = () => stateOf(running) ?? fail(`Could not find service ${target}`);

/** @type {Record<string, () => unknown>} */
const VERBS = {
  print: () => /^gui\/\d+$/.test(target) || console.log(job().pid ? `pid = ${job().pid}` : 'state = not running'),
  enable: () => {},
  bootstrap: () =>
    stateOf(running) ? fail('Bootstrap failed: 5: Input/output error') : startJob(running, readPlist()),
  bootout: () => job() && stopJob(running),
};

await (VERBS[verb] ?? (() => fail(`The stand-in does not know ${verb}.`)))();
