/** Cards in review, whose agents have each changed a known number of lines. */
import { setTimeout as sleep } from 'node:timers/promises';
import type { Diff } from '@steward/core';
import type { CardDetail } from '@steward/protocol';
import { bash, finish } from '@steward/testkit';
import type { Stage } from '../board/stage.ts';

const FINISH_SECONDS = 120;

export type Shape = { name: string; files: number; changedLines: number };

/** One line in five is rewritten, which counts as one removed and one added. */
const source = (file: number, rewritten: number): string =>
  Array.from(
    { length: rewritten },
    (_, at) =>
      `/** The price of item ${at}, in cents. */\nexport function price${file}_${at}(items: Item[]): number {\n  return sum(items, 'net') * OLD_RATE + ${at};\n}\n\n`,
  ).join('');

/** Resolves with the address of the card's sheet. */
export async function finishCard({ api, sandbox, model, page }: Stage, shape: Shape): Promise<string> {
  const project = `lines-${shape.changedLines}-files-${shape.files}`;
  const files = Array.from({ length: shape.files }, (_, file) => [
    `src/part${file % 10}/prices${file}.ts`,
    source(file, shape.changedLines / shape.files / 2),
  ]);
  await api('POST', '/projects', { path: sandbox.makeRepository(project, { files: Object.fromEntries(files) }).path });
  await api('PATCH', `/projects/${project}/settings`, { shipContent: true });
  const title = `Change the rate in ${project}.`;
  model.conversation(title).script(bash('perl -pi -e s/OLD_/NEW_/ src/*/* && git commit -qam Rate'), finish('Done.'));
  const { id } = await api<CardDetail>('POST', '/tasks', { project, title });
  for (let second = 0; (await api<CardDetail>('GET', `/tasks/${id}`)).status !== 'review'; second += 1) {
    if (second === FINISH_SECONDS) throw new Error(`The agent in ${project} did not finish.`);
    await sleep(1000);
  }
  const diff = await api<Diff>('GET', `/tasks/${id}/diff`);
  const sent = diff.files.flatMap(({ hunks }) =>
    hunks.flatMap(({ lines }) => lines.filter(({ sign }) => sign !== ' ')),
  );
  if (sent.length !== shape.changedLines) throw new Error(`${project} has ${sent.length} changed lines.`);
  return new URL(`/p/${project}?card=${id}`, page.url()).href;
}
