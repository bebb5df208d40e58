import { LIMITS } from '@steward/core';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { Command } from 'cmdk';
import { CircleAlert, SquareCheck, Undo2 } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { type ReactNode, useState } from 'react';
import { flushSync } from 'react-dom';
import { api } from '../../api/client.ts';
import { messageOf } from '../../api/failure.ts';
import { cardPath } from '../../ui/address.tsx';
import { Modal, ModalBar, ModalTitle } from '../../ui/dialog.tsx';
import { COLUMN_WORDS } from '../card/words.ts';
import { type Entry, useEntries } from './entries.ts';
import { holdsAll, offered, wordsOf } from './match.ts';

/** While the server looks, the last cards stay if they still fit, so that Enter never opens a leftover. */
function useFoundCards(search: string): { entries: Entry[]; note: string | null } {
  const router = useRouter();
  const query = search.trim();
  const tooLong = query.length > LIMITS.titleChars;
  const enabled = query !== '' && !tooLong;
  const found = useQuery(
    api.cards.search.queryOptions({ input: { query }, enabled, placeholderData: keepPreviousData }),
  );
  if (!enabled) return { entries: [], note: tooLong ? `A search is at most ${LIMITS.titleChars} characters.` : null };
  const cards = (found.data ?? []).filter(({ title }) => !found.isPlaceholderData || holdsAll(title, wordsOf(query)));
  return {
    entries: cards.map(({ id, number, title, project, column }) => ({
      ...{ id: `card ${id}`, group: 'Cards', icon: SquareCheck, words: title },
      aside: `${project.name}#${number} · ${COLUMN_WORDS[column]}`,
      run: () => router.push(cardPath(project, id)),
    })),
    note: found.error ? messageOf(found.error) : found.isFetching && cards.length === 0 ? 'Looking for cards…' : null,
  };
}

const GROUP =
  '**:[[cmdk-group-heading]]:px-2.5 **:[[cmdk-group-heading]]:pt-2 **:[[cmdk-group-heading]]:pb-1 **:[[cmdk-group-heading]]:text-faint **:[[cmdk-group-heading]]:text-xs';

export function Palette({ onClose, onKeys }: { onClose: () => void; onKeys: () => void }): ReactNode {
  const [search, setSearch] = useState('');
  const [chosen, setChosen] = useState('');
  const [asking, setAsking] = useState<Entry | null>(null);
  const all = useEntries(onKeys);
  const cards = useFoundCards(search);
  const entries: Entry[] = asking
    ? [
        { id: 'no', group: `${asking.words}?`, icon: Undo2, words: 'Not now', run: () => {} },
        { ...asking, id: 'yes', group: `${asking.words}?`, icon: CircleAlert, consequence: undefined },
      ]
    : [...offered(all, search), ...cards.entries];
  const note =
    asking?.consequence ??
    cards.note ??
    (entries.length === 0 ? 'Nothing matches. Try a title, a number or shop#12.' : null);

  function choose(entry: Entry): void {
    if (entry.consequence) {
      setAsking(entry);
      return;
    }
    flushSync(onClose);
    // After the focus has gone back, which would otherwise take it from a dialog that this opens.
    setTimeout(entry.run);
  }

  return (
    <Modal place="centre" onClose={onClose}>
      <ModalTitle className="sr-only">Command palette</ModalTitle>
      <Command
        label="Find a card, a page or an action"
        loop
        shouldFilter={false}
        vimBindings={false}
        value={(entries.find(({ id }) => id === chosen) ?? entries[0])?.id ?? ''}
        onValueChange={setChosen}
        className="flex min-h-0 flex-col"
      >
        <ModalBar>
          <Command.Input
            autoFocus
            data-autofocus
            placeholder="Find a card, a page or an action"
            className="h-10 w-full bg-transparent text-lg outline-none placeholder:text-faint"
            value={search}
            onValueChange={(typed) => {
              setSearch(typed);
              setChosen('');
              setAsking(null);
            }}
          />
        </ModalBar>
        <Command.List
          label="Results"
          className={`min-h-0 scroll-py-8 overflow-y-auto px-1.5 sm:max-h-[26rem] sm:px-3.5 ${GROUP}`}
        >
          {[...new Set(entries.map(({ group }) => group))].map((group) => (
            <Command.Group key={group} heading={group} className="last:pb-2">
              {entries
                .filter((entry) => entry.group === group)
                .map((entry) => (
                  <Command.Item
                    key={entry.id}
                    value={entry.id}
                    onSelect={() => choose(entry)}
                    className="flex h-9 cursor-pointer items-center gap-2.5 rounded-md px-2.5 pointer-coarse:h-11 data-[selected=true]:bg-hover"
                  >
                    <entry.icon className="text-faint" />
                    <span className="min-w-0 flex-1 truncate">{entry.words}</span>
                    {entry.aside && <span className="max-w-2/5 truncate text-soft text-xs">{entry.aside}</span>}
                  </Command.Item>
                ))}
            </Command.Group>
          ))}
        </Command.List>
        <p role="status" className="px-4 py-3 text-soft empty:p-0 sm:px-6">
          {note}
        </p>
      </Command>
    </Modal>
  );
}
