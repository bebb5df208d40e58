/** Each journey gets a `steward up` of its own, in a sandbox, with the real Claude Code on a fake model API. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test as base, expect } from '@playwright/test';
import { startFakeBilling, startFakeGitHub, startFakeModel, startFakeTelegram } from '@steward/testkit';
import { makeHost } from '../apps/cli/steward.fixture.ts';
import { seedDatabase } from '../packages/db/testing.fixture.ts';

async function startSteward() {
  const model = await startFakeModel();
  const host = await makeHost({ modelUrl: model.url });
  const telegram = await startFakeTelegram();
  host.sandbox.env.STEWARD_TELEGRAM_API = telegram.url;
  const billing = await startFakeBilling();
  Object.assign(host.sandbox.env, { STEWARD_ANTHROPIC_API: billing.url, STEWARD_OPENAI_API: billing.url });
  const github = await startFakeGitHub(host.sandbox);
  const home = host.sandbox.env.STEWARD_HOME;
  await seedDatabase(home);
  let running = await host.up();
  const { url, signInUrl } = running;
  const { token } = JSON.parse(readFileSync(join(home, 'cli.json'), 'utf8'));

  /** Calls the REST API as the owner. */
  async function api(method, path, body?) {
    const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
    const response = await fetch(`${url}/api/v1${path}`, { method, headers, body: body && JSON.stringify(body) });
    const answer = await response.json();
    if (!response.ok) throw new Error(answer.message);
    return answer;
  }

  return {
    ...host,
    model,
    github,
    telegram,
    billing,
    home,
    url,
    signInUrl,
    api,
    /** Makes a repository and adds it. The options are those of `sandbox.makeRepository`. */
    async addProject(name = 'shop', options = {}) {
      const repository = host.sandbox.makeRepository(name, options);
      await api('POST', '/projects', { path: repository.path });
      return repository;
    },
    /** Runs a card whose agent follows `steps`. Its title picks out its conversation. */
    async runCard(title, steps, fields = {}) {
      const talk = model.conversation(title).script(...steps);
      const { id } = await api('POST', '/tasks', { project: 'shop', title, ...fields });
      return { id, title, talk, show: () => api('GET', `/tasks/${id}`) };
    },
    stop: (signal = 'SIGINT') => running.signal(signal),
    /** Starts it again at the same address. */
    async start() {
      running = await host.up({ port: new URL(url).port });
    },
  };
}

export const test = base.extend({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  steward: async ({}, use, info) => {
    const steward = await startSteward();
    await use(steward);
    if (info.status !== info.expectedStatus) {
      await info.attach('steward.log', {
        body: readFileSync(join(steward.home, 'logs/steward.log')),
        contentType: 'text/plain',
      });
    }
    await steward.remove();
    await steward.model.close();
    await steward.github.close();
    await steward.telegram.close();
    await steward.billing.close();
  },
  /** A page that is signed in as the owner. */
  owner: async ({ page, steward }, use) => {
    await page.goto(steward.signInUrl);
    await use(page);
  },
});

export { expect };
