import { Pencil, Trash2 } from 'lucide-react';
import { type ReactNode, useEffect, useRef } from 'react';
import { Button, IconButton } from '../../ui/button.tsx';
import { TextArea } from '../../ui/fields.tsx';
import { Form } from '../../ui/form.tsx';
import { Markdown } from '../../ui/markdown.tsx';
import type { ReviewDraft } from './draft.ts';
import type { Comment } from './rows.ts';

type CommentProps = { comment: Comment; draft: ReviewDraft; onClose: () => void };

const BOX = 'max-w-3xl rounded-lg border border-line-strong bg-raised shadow-card';

function Editor({ comment, draft, onClose }: CommentProps): ReactNode {
  const box = useRef<HTMLTextAreaElement>(null);
  useEffect(() => {
    box.current?.focus();
    box.current?.setSelectionRange(box.current.value.length, box.current.value.length);
  }, []);
  const close = (): void => {
    onClose();
    draft.edit(null);
  };
  return (
    <Form
      data-keeps-escape
      className={`${BOX} flex flex-col gap-2 p-3`}
      busy={false}
      onSubmit={close}
      onKeyDownCapture={(event) => event.key === 'Escape' && close()}
    >
      <TextArea
        ref={box}
        label={`Comment on ${comment.side === 'old' ? 'removed ' : ''}line ${comment.line}`}
        placeholder="What should change here?"
        rows={2}
        value={comment.text}
        onValue={(text) => draft.write(comment.id, text)}
      />
      <div className="flex items-center justify-between gap-3">
        <p className="text-faint text-xs">Kept as you type, and sent with your review.</p>
        <Button type="submit" look={comment.text ? 'primary' : 'plain'}>
          {comment.text ? 'Done' : 'Cancel'}
        </Button>
      </div>
    </Form>
  );
}

/** `onClose` puts the focus somewhere, since what held it is about to go. */
export function CommentBox({ comment, draft, onClose }: CommentProps): ReactNode {
  if (draft.editing === comment.id && !draft.sent) return <Editor {...{ comment, draft, onClose }} />;
  function remove(): void {
    onClose();
    draft.remove(comment.id);
  }
  return (
    <div className={`${BOX} flex items-start gap-1 py-1.5 pr-1.5 pl-3`}>
      <div className="min-w-0 flex-1 py-0.75">
        <Markdown text={comment.text} />
      </div>
      {!draft.sent && (
        <>
          <IconButton icon={Pencil} label="Edit comment" onClick={() => draft.edit(comment.id)} />
          <IconButton icon={Trash2} label="Delete comment" onClick={remove} />
        </>
      )}
    </div>
  );
}
