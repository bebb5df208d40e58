import { VENDOR_WORDS, type Vendor } from '@steward/core';
import { newAdminKey, type VendorBill } from '@steward/protocol';
import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { toast } from 'sonner';
import { ERROR_IN_FORM } from '../../api/cache.ts';
import { api } from '../../api/client.ts';
import { changeQuery } from '../../ui/address.tsx';
import { Button } from '../../ui/button.tsx';
import { Modal, ModalBar, ModalTitle } from '../../ui/dialog.tsx';
import { TextField } from '../../ui/fields.tsx';
import { bindFields, Form, FormError, useCheck } from '../../ui/form.tsx';
import { capitalized } from '../../ui/text.tsx';

const EXAMPLES: Record<Vendor, { key: string; scope: string }> = {
  anthropic: { key: 'sk-ant-admin…', scope: 'wrkspc_… or default' },
  openai: { key: 'sk-admin-…', scope: 'proj_…' },
};

function finish(words?: string): void {
  if (words) toast(words);
  changeQuery({ vendor: null }, 'replaceState');
}

export function KeyForm({ vendor, bill }: { vendor: Vendor; bill: VendorBill | undefined }): ReactNode {
  const words = VENDOR_WORDS[vendor];
  const [typed, setTyped] = useState({ key: '', scope: bill?.scope ?? '' });
  const { problems, ifValid } = useCheck(newAdminKey, {
    vendor,
    key: typed.key,
    scope: typed.scope.trim() || undefined,
  });
  const field = bindFields(typed, problems, (name, value) => setTyped({ ...typed, [name]: value }));
  const save = useMutation(
    api.bills.setKey.mutationOptions({ meta: ERROR_IN_FORM, gcTime: 0, onSuccess: () => finish('Key saved') }),
  );
  const remove = useMutation(api.bills.removeKey.mutationOptions({ onSuccess: () => finish('Key removed') }));

  return (
    <Modal place="centre" onClose={() => finish()}>
      <ModalBar>
        <ModalTitle className="font-medium">{words.name} admin key</ModalTitle>
      </ModalBar>
      <Form className="flex flex-col gap-4 p-4 sm:px-6" busy={save.isPending} onSubmit={() => ifValid(save.mutate)}>
        <p className="text-soft">
          An admin key can manage your whole organization. Steward only reads costs with it, keeps it encrypted, and
          never shows it again.
        </p>
        <TextField
          label="Admin key"
          type="password"
          placeholder={EXAMPLES[vendor].key}
          hint="Make one under Admin keys, in your organization’s settings. An ordinary API key cannot read bills."
          {...field('key')}
        />
        <TextField
          label={capitalized(words.scope)}
          placeholder={EXAMPLES[vendor].scope}
          hint={`Optional: the id of the ${words.scope} that your agents use. Without it, the whole organization’s bill is compared.`}
          autoCapitalize="none"
          spellCheck={false}
          {...field('scope')}
        />
        <FormError error={save.error} />
        <div className="flex justify-end gap-2">
          {bill && (
            <Button busy={remove.isPending} onClick={() => remove.mutate({ vendor })}>
              Remove key and bills
            </Button>
          )}
          <Button type="submit" look="primary" busy={save.isPending}>
            {save.isPending ? 'Reading the bill…' : 'Save key'}
          </Button>
        </div>
      </Form>
    </Modal>
  );
}
