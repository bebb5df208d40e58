import { execFileSync } from 'node:child_process';

export const tileIn = (page, column, card) =>
  page.getByRole('region', { name: column, exact: true }).getByRole('article', { name: card.title });

export async function openSheet(page, card) {
  await page.getByRole('article', { name: card.title }).getByRole('link').click();
  return page.getByRole('dialog');
}

export const commitFile = (name, message = `Add ${name}`) =>
  `echo ${name} > ${name} && git add ${name} && git commit -q -m '${message}'`;

/** A card's pane, as a person on the host would reach it. */
export async function terminalOf(steward, card) {
  const [program, ...attach] = await steward.json('task', 'attach', card.id);
  const server = attach.slice(0, attach.indexOf('attach-session'));
  const tmux = (command, ...args) =>
    execFileSync(program, [...server, command, '-t', attach.at(-1), ...args], {
      env: steward.sandbox.env,
      encoding: 'utf8',
    });
  return {
    screen: () => tmux('capture-pane', '-p'),
    show: (format) => tmux('display-message', '-p', format).trim(),
    press: (...keys) => tmux('send-keys', ...keys),
    kill: (signal = 'SIGKILL') => process.kill(Number(tmux('display-message', '-p', '#{pane_pid}')), signal),
  };
}
