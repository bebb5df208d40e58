/** A real `steward up` in a sandbox, and a Chromium that is signed in to it. A board's project is paused, so no agent runs. */
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { chromium, type Page } from '@playwright/test';
import { CARDS_AT_ONCE, type CardView } from '@steward/protocol';
import { type FakeModel, makeSandbox, type Sandbox, startFakeModel } from '@steward/testkit';
import { execa } from 'execa';
import which from 'which';

export type Api = <Answer>(method: string, path: string, body?: object) => Promise<Answer>;
export type Board = { path: string; drafts: CardView[] };
export type Stage = {
  page: Page;
  api: Api;
  sandbox: Sandbox;
  model: FakeModel;
  addBoard: (drafts: number, queued: number) => Promise<Board>;
};

function ownerApi(sandbox: Sandbox, url: string): Api {
  const { token } = JSON.parse(readFileSync(join(sandbox.env.STEWARD_HOME ?? '', 'cli.json'), 'utf8'));
  const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
  return async (method, path, body) => {
    const response = await fetch(`${url}/api/v1${path}`, { method, headers, body: JSON.stringify(body) });
    if (!response.ok) throw new Error(`${method} ${path}: ${await response.text()}`);
    return response.json();
  };
}

/** Titles run to one, two or three lines, so that tiles differ in height as real ones do. */
const titleOf = (index: number): string => `Chore ${index}${' and what follows from it'.repeat(index % 3)}`;

async function file(api: Api, project: string, count: number, draft: boolean): Promise<CardView[]> {
  const made: CardView[] = [];
  while (made.length < count) {
    const length = Math.min(CARDS_AT_ONCE, count - made.length);
    const cards = Array.from({ length }, (_, index) => ({ title: titleOf(made.length + index) }));
    made.push(...(await api<CardView[]>('POST', `/projects/${project}/tasks`, { cards, draft })));
  }
  return made;
}

export async function withStage(measure: (stage: Stage) => Promise<void>): Promise<void> {
  const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM_PATH || which.sync('chromium', { nothrow: true }) || undefined,
    args: ['--disable-background-networking', '--disable-component-update'],
  });
  const model = await startFakeModel();
  const sandbox = makeSandbox({ modelUrl: model.url });
  const up = [resolve('bin/steward.js'), 'up', '--port', '0', '--no-open', '--json'];
  const steward = execa(process.execPath, up, { cwd: sandbox.root, env: sandbox.env, extendEnv: false, reject: false });
  try {
    const quit = steward.then(({ stderr }) => Promise.reject(new Error(stderr)));
    const { url, signInUrl } = JSON.parse((await Promise.race([once(steward.stdout, 'data'), quit]))[0]);
    const api = ownerApi(sandbox, url);
    const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
    await page.goto(signInUrl);

    async function addBoard(drafts: number, queued: number): Promise<Board> {
      const name = `cards-${drafts + queued}`;
      await api('POST', '/projects', { path: sandbox.makeRepository(name).path });
      await api('POST', '/pause', { project: name });
      await file(api, name, queued, false);
      return { path: `/p/${name}`, drafts: await file(api, name, drafts, true) };
    }
    await measure({ page, api, sandbox, model, addBoard });
  } finally {
    await browser.close();
    steward.kill();
    await steward;
    await model.close();
    sandbox.remove();
  }
}
