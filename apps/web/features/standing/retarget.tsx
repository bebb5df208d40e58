import { type DutyView, targetRef } from '@steward/protocol';
import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { z } from 'zod';
import { ERROR_IN_FORM } from '../../api/cache.ts';
import { api } from '../../api/client.ts';
import { Button } from '../../ui/button.tsx';
import { Modal, ModalBar, ModalTitle } from '../../ui/dialog.tsx';
import { TextField } from '../../ui/fields.tsx';
import { Form, FormError, useCheck } from '../../ui/form.tsx';
import { Sentence } from '../../ui/text.tsx';

const withRef = z.object({ ref: targetRef });

type RetargetProps = { target: DutyView; onAnswer: (line: string) => void; onClose: () => void };

export function Retarget({ target, onAnswer, onClose }: RetargetProps): ReactNode {
  const [ref, setRef] = useState('');
  const { problems, ifValid } = useCheck(withRef, { ref: ref.trim() });
  const retarget = useMutation(
    api.duties.retarget.mutationOptions({
      meta: ERROR_IN_FORM,
      onSuccess({ line }) {
        onAnswer(line);
        onClose();
      },
    }),
  );
  const send = (to: string | null): void => retarget.mutate({ project: target.project.id, name: target.id, ref: to });
  return (
    <Modal place="centre" onClose={onClose}>
      <ModalBar>
        <ModalTitle className="truncate font-medium">Retarget {target.name}</ModalTitle>
      </ModalBar>
      <Form
        className="flex flex-col gap-4 p-4 sm:px-6"
        busy={retarget.isPending}
        onSubmit={() => ifValid((valid) => send(valid.ref))}
      >
        <p className="text-soft">
          <Sentence text={target.purpose} />
        </p>
        <TextField
          label="Ref"
          hint="A branch, a tag or a commit. Steward deploys it, and follows it until you reset this."
          data-autofocus
          autoCapitalize="none"
          spellCheck={false}
          value={ref}
          problem={problems.ref}
          onValue={(value) => {
            setRef(value);
            if (retarget.isError) retarget.reset();
          }}
        />
        <FormError error={retarget.error} />
        <div className="flex flex-wrap justify-between gap-2">
          <Button busy={retarget.isPending} onClick={() => send(null)}>
            Reset to runner.yaml
          </Button>
          <Button type="submit" look="primary" busy={retarget.isPending}>
            Retarget
          </Button>
        </div>
      </Form>
    </Modal>
  );
}
