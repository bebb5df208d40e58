'use client';

import { type Column, seconds } from '@steward/core';
import type { CardView, MiniBoard } from '@steward/protocol';
import { useQuery } from '@tanstack/react-query';
import { clsx } from 'clsx';
import { Inbox, LockKeyhole, WifiOff } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { api } from '../../api/client.ts';
import { isRefusal, messageOf } from '../../api/failure.ts';
import { Chip } from '../../ui/chip.tsx';
import { Logo } from '../../ui/logo.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';
import { StillTile } from '../board/tile.tsx';
import { ColumnIcon } from '../card/marks.tsx';
import { COLUMN_WORDS } from '../card/words.ts';
import { MiniCard } from './mini-card.tsx';
import { greetTelegram } from './telegram.ts';

/** Top to bottom, by how much each wants a person. */
const ORDER: Column[] = ['needs_you', 'review', 'working', 'backlog', 'done'];
const FIRST_SHOWN = 5;
const MORE_SHOWN = 50;
const REFRESH_MS = seconds(5);

type Opening = { onOpen: (card: CardView) => void };

const countIn = (cards: CardView[], column: Column): number => cards.filter((card) => card.column === column).length;

function Group({ column, cards, onOpen }: Opening & { column: Column; cards: CardView[] }): ReactNode {
  const [shown, setShown] = useState(column === 'backlog' || column === 'done' ? FIRST_SHOWN : MORE_SHOWN);
  if (cards.length === 0) return null;
  const ordered = column === 'done' ? cards.toSorted((a, b) => b.updatedAt.localeCompare(a.updatedAt)) : cards;
  return (
    <section aria-label={COLUMN_WORDS[column]} className="flex flex-col gap-2">
      <div className="flex items-center gap-2 px-1">
        <ColumnIcon column={column} />
        <h2 className="font-medium">{column === 'done' ? 'Lately done' : COLUMN_WORDS[column]}</h2>
        {column !== 'done' && <span className="text-faint">{cards.length.toLocaleString('en')}</span>}
      </div>
      {ordered.slice(0, shown).map((card) => (
        <StillTile key={card.id} card={card} onOpen={() => onOpen(card)} />
      ))}
      {cards.length > shown && (
        <button type="button" className="h-10 font-medium text-accent-ink" onClick={() => setShown(shown + MORE_SHOWN)}>
          Show {Math.min(cards.length - shown, MORE_SHOWN)} more
        </button>
      )}
    </section>
  );
}

type ProjectsProps = MiniBoard & { chosenId: string; onChoose: (id: string) => void };

function Projects({ projects, cards, chosenId, onChoose }: ProjectsProps): ReactNode {
  return (
    <nav aria-label="Projects" className="-mx-4 flex gap-1.5 overflow-x-auto px-4 py-1 [scrollbar-width:none]">
      {projects.map(({ id, name }) => {
        const needs = cards.filter(({ project, column }) => project.id === id && column === 'needs_you').length;
        return (
          <button
            key={id}
            type="button"
            aria-pressed={id === chosenId}
            onClick={() => onChoose(id)}
            className={clsx(
              'flex h-9 shrink-0 items-center gap-2 rounded-full border px-3.5 font-medium',
              id === chosenId ? 'border-line-strong bg-raised shadow-card' : 'border-transparent text-soft',
            )}
          >
            {name}
            {needs > 0 && (
              <span className="min-w-4.5 rounded-full bg-need-wash px-1 text-need text-xs">
                {needs}
                <span className="sr-only"> waiting on you</span>
              </span>
            )}
          </button>
        );
      })}
    </nav>
  );
}

function Boards({ projects, cards, onOpen }: MiniBoard & Opening): ReactNode {
  const [chosenId, choose] = useState(() => cards.find(({ column }) => column === 'needs_you')?.project.id);
  const project = projects.find(({ id }) => id === chosenId) ?? projects[0];
  if (!project) {
    return (
      <Empty icon={Inbox} title="You are in no project yet">
        Ask an administrator for an invitation.
      </Empty>
    );
  }
  const own = cards.filter((card) => card.project.id === project.id);
  const needs = countIn(cards, 'needs_you');
  return (
    <>
      <header className="flex items-center gap-3">
        <Logo className="size-10" />
        <div className="min-w-0 flex-1">
          <h1 className="font-semibold text-lg">
            {needs === 0 ? 'No card needs you' : `${needs} ${needs === 1 ? 'card needs' : 'cards need'} you`}
          </h1>
          <p className="truncate text-soft">
            {projects.length === 1 && `${project.name} · `}
            {countIn(cards, 'working')} working · {countIn(cards, 'review')} in review
          </p>
        </div>
        {project.paused && <Chip text="Paused" />}
      </header>
      {projects.length > 1 && (
        <div className="-my-2">
          <Projects {...{ projects, cards }} chosenId={project.id} onChoose={choose} />
        </div>
      )}
      {own.length === 0 && (
        <Empty icon={Inbox} title="No cards yet">
          Those that are written in Steward show here.
        </Empty>
      )}
      {ORDER.map((column) => (
        <Group key={project.id + column} {...{ column, onOpen }} cards={own.filter((card) => card.column === column)} />
      ))}
      <p className="mt-auto text-center text-faint text-xs">Read-only. To act, use the bot’s buttons or /task.</p>
    </>
  );
}

export function MiniApp(): ReactNode {
  const [initData, setInitData] = useState<string>();
  const [open, setOpen] = useState<CardView | null>(null);
  useEffect(() => setInitData(greetTelegram()), []);
  const board = useQuery(
    api.miniApp.board.queryOptions({
      input: { initData: initData ?? '' },
      enabled: initData !== undefined,
      refetchInterval: ({ state }) => !isRefusal(state.error) && REFRESH_MS,
    }),
  );
  const isShut = isRefusal(board.error);

  return (
    <main className="mx-auto flex min-h-dvh max-w-xl flex-col gap-5 px-4 pt-5 pb-6">
      <title>Steward</title>
      {board.data && board.error && !isShut && (
        <p role="status" className="flex items-center gap-2 rounded-lg bg-watch-wash px-3 py-2 text-watch">
          <WifiOff /> Steward cannot be reached, so this may be out of date.
        </p>
      )}
      {isShut ? (
        <div role="alert" className="my-auto">
          <h1 className="sr-only">Steward</h1>
          <Empty icon={LockKeyhole} title="The board is closed">
            {messageOf(board.error)}
          </Empty>
        </div>
      ) : (
        <Loaded query={board} what="the board">
          {(data) => <Boards {...data} onOpen={setOpen} />}
        </Loaded>
      )}
      {open && initData && !isShut && (
        <MiniCard card={open} initData={initData} refreshMs={REFRESH_MS} onClose={() => setOpen(null)} />
      )}
    </main>
  );
}
