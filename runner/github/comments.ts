/** What reviewers have said on a pull request: in reviews, on lines, and in its conversation. */
import { z } from 'zod';
import type { Comment } from '../publish/forge.ts';
import type { Repository } from './repository.ts';
import { foreignLine, foreignText } from './text.ts';

const PAGES = 5;
const COMMENT_CHARS = 4000;
const STRANGERS = ['NONE', 'FIRST_TIMER', 'FIRST_TIME_CONTRIBUTOR', 'MANNEQUIN'];

const said = z.object({
  id: z.union([z.number(), z.bigint()]),
  body: foreignText(COMMENT_CHARS),
  user: z.object({ login: foreignLine, type: z.string().optional() }).nullish(),
  author_association: z.string().default(''),
  state: z.string().optional(),
  path: foreignText(1024),
  line: z.number().nullish(),
  original_line: z.number().nullish(),
});
type Said = z.output<typeof said>;
const list = z.array(said);

const isBot = ({ user }: Said): boolean => user?.type === 'Bot';

/** Anyone can comment in a public repository, and an agent should not be taking their word. A bot had to be installed. */
const isHeard = (one: Said, { isPublic }: Repository): boolean =>
  !isPublic || isBot(one) || !STRANGERS.includes(one.author_association);

const asksForSomething = ({ state, body }: Said): boolean =>
  state === 'CHANGES_REQUESTED' || (state === 'COMMENTED' && body.trim() !== '');

export async function commentsOn(repository: Repository, number: number): Promise<Comment[]> {
  const { api, path } = repository;
  const kinds = {
    review: (await api.list(`${path}/pulls/${number}/reviews?`, list, PAGES)).filter(asksForSomething),
    line: await api.list(`${path}/pulls/${number}/comments?`, list, PAGES),
    // There, bots report coverage and previews.
    talk: (await api.list(`${path}/issues/${number}/comments?`, list, PAGES)).filter((one) => !isBot(one)),
  };
  return Object.entries(kinds).flatMap(([kind, all]) =>
    all
      .filter((one) => isHeard(one, repository))
      .map(({ id, user, body, path, line, original_line }) => ({
        ...{ id: `${kind}-${id}`, by: user?.login ?? 'ghost', text: body.trim() || 'Requested changes.' },
        ...{ file: path || null, line: line ?? original_line ?? null },
      })),
  );
}
