export const button = (scope, name) => scope.getByRole('button', { name, exact: true });

export const column = (page, name) => page.getByRole('region', { name, exact: true });

export const titlesIn = (page, name) => column(page, name).getByRole('heading', { level: 3 });

export async function addDrafts(steward, titles) {
  const cards = [];
  for (const title of titles) cards.push(await steward.api('POST', '/tasks', { project: 'shop', title, draft: true }));
  return cards;
}
