/** No Docker engine runs in the tests, so these read the files for what they promise. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Command } from 'commander';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { addApartCommands } from '../apps/cli/commands/apart.ts';
import { LIVE_PATH } from '../apps/server/health.ts';
import { ROOT } from './prepare.js';

const read = (name) => readFileSync(join(ROOT, name), 'utf8');
const compose = read('docker-compose.yml');
const { services, volumes } = parse(compose, { merge: true });

test('each service is checked, comes back, and keeps its data; only the server has a port, on loopback', () => {
  expect(Object.keys(services)).toEqual(['server', 'worker', 'postgres', 'redis']);
  for (const service of Object.values(services)) {
    expect(service).toMatchObject({ restart: 'unless-stopped', healthcheck: { test: expect.any(Array) } });
    expect(volumes).toHaveProperty(service.volumes[0].split(':')[0]);
  }
  expect(Object.values(services).flatMap(({ ports = [] }) => ports)).toEqual([expect.stringContaining(':-127.0.0.1:')]);
  expect(services.redis.command.join(' ')).toContain('--appendonly yes --maxmemory-policy noeviction');
  expect(read('Dockerfile').split('FROM').at(-1)).toMatch(/^USER node$/m);
});

test.each(['server', 'worker'])(
  'the %s’s command is one of Steward’s, and its check asks the port that it opens',
  (name) => {
    const program = new Command().exitOverride();
    addApartCommands(program);
    const [verb, ...args] = services[name].command;
    const command = program.commands.find((each) => each.name() === verb);
    expect([verb, command.parseOptions(args)]).toEqual([name, { operands: [], unknown: [] }]);
    expect(services[name].healthcheck.test.at(-1)).toContain(`:${command.opts().port}${LIVE_PATH}'`);
  },
);

test('no secret has a default, and the example lists every variable', () => {
  const uses = [...compose.matchAll(/\$\{(\w+)([^}]*)\}/g)];
  const example = read('.env.example');
  for (const [, name, rest] of uses) {
    expect(example).toMatch(new RegExp(`^#?${name}=`, 'm'));
    if (/SECRET|PASSWORD/.test(name))
      expect([rest.slice(0, 2), example.includes(`\n${name}=\n`)]).toEqual([':?', true]);
  }
  expect(uses.map(([, name]) => name)).toContain('STEWARD_SECRET');
});

test('the build is sent all that the package ships, and nothing else', () => {
  const [everything, ...rules] = read('.dockerignore').match(/^[^#\n].*/gm);
  const shipped = JSON.parse(read('package.json')).files.filter((name) => !/^!|\/|^dist$/.test(name));
  expect(everything).toBe('*');
  expect(rules).toEqual(expect.arrayContaining(shipped.map((name) => `!${name}`)));
});
