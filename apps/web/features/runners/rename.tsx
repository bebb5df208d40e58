import { LIMITS } from '@steward/core';
import { line, type RunnerView } from '@steward/protocol';
import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { z } from 'zod';
import { ERROR_IN_FORM } from '../../api/cache.ts';
import { api } from '../../api/client.ts';
import { Button } from '../../ui/button.tsx';
import { Modal, ModalBar, ModalTitle } from '../../ui/dialog.tsx';
import { TextField } from '../../ui/fields.tsx';
import { Form, FormError, useCheck } from '../../ui/form.tsx';

const withName = z.object({ name: line(LIMITS.nameChars) });

export function Rename({ runner, onClose }: { runner: RunnerView; onClose: () => void }): ReactNode {
  const [name, setName] = useState(runner.name);
  const { problems, ifValid } = useCheck(withName, { name: name.trim() });
  const rename = useMutation(api.runners.set.mutationOptions({ meta: ERROR_IN_FORM, onSuccess: onClose }));
  return (
    <Modal place="centre" onClose={onClose}>
      <ModalBar>
        <ModalTitle className="truncate font-medium">Rename {runner.name}</ModalTitle>
      </ModalBar>
      <Form
        className="flex flex-col gap-4 p-4 sm:px-6"
        busy={rename.isPending}
        onSubmit={() => ifValid((valid) => rename.mutate({ ...valid, runner: runner.id }))}
      >
        <TextField
          label="Name"
          hint="Cards, messages and commands call it by this. Its host is not changed."
          data-autofocus
          autoCapitalize="none"
          spellCheck={false}
          value={name}
          problem={problems.name}
          onValue={setName}
        />
        <FormError error={rename.variables?.name === name.trim() ? rename.error : null} />
        <Button type="submit" look="primary" className="self-end" busy={rename.isPending}>
          Rename
        </Button>
      </Form>
    </Modal>
  );
}
