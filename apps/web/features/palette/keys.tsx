import type { ReactNode } from 'react';
import { Modal, ModalBar, ModalTitle } from '../../ui/dialog.tsx';
import { Key } from '../../ui/key.tsx';
import { Section } from '../../ui/section.tsx';
import { ACTIONS } from '../inbox/actions.ts';

const KEYS: Record<string, [words: string, ...keys: string[]][]> = {
  'Needs you': [
    ['Next, previous', 'j', 'k'],
    ['Open', 'o', 'Enter'],
    ['Read the diff that waits for approval', 'v'],
    ['Write an answer, or feedback', 'a', 'f'],
    ...Object.values(ACTIONS).map(({ label, key }): [string, string] => [label, key]),
    ['Approve a prompt, or deny it', 'Shift A', 'Shift D'],
    ['Then, to send either', 'Shift Y'],
    ['Select one, or its whole group', 'x', 'Shift X'],
    ['Leave a box, or clear the selection', 'Esc'],
  ],
  Anywhere: [
    ['Command palette', 'Ctrl K', '⌘ K'],
    ['New card', 'c'],
    ['Search the page’s list', '/'],
    ['Send a form', 'Ctrl Enter', '⌘ Enter'],
    ['These keys', '?'],
  ],
  Board: [
    ['From card to card', '←', '↑', '↓', '→'],
    ['First or last in the column', 'Home', 'End'],
    ['Open', 'Enter'],
    ['Pick up, and drop', 'Space'],
    ['Put back', 'Esc'],
  ],
  'Diff and terminal': [
    ['Next line, previous', 'j', 'k'],
    ['Next file, previous', 'n', 'p'],
    ['Comment on the line', 'Enter'],
    ['Leave the terminal', 'Ctrl ]', 'F6'],
  ],
};

export function Keys({ onClose }: { onClose: () => void }): ReactNode {
  return (
    <Modal place="centre" onClose={onClose}>
      <ModalBar>
        <ModalTitle className="font-medium">Keys</ModalTitle>
      </ModalBar>
      <div className="grid gap-x-10 gap-y-6 p-4 sm:grid-cols-2 sm:p-6 sm:*:first:row-span-3">
        {Object.entries(KEYS).map(([title, rows]) => (
          <Section key={title} level={3} title={title}>
            <dl className="flex flex-col gap-1.5">
              {rows.map(([words, ...keys]) => (
                <div key={words} className="flex items-center justify-between gap-3">
                  <dt className="text-soft">{words}</dt>
                  <dd className="flex shrink-0 gap-1">
                    {keys.map((key) => (
                      <Key key={key}>{key}</Key>
                    ))}
                  </dd>
                </div>
              ))}
            </dl>
          </Section>
        ))}
      </div>
    </Modal>
  );
}
