import { DEMO_MINUTES, isLoopbackUrl } from '@steward/protocol';
import { useMutation } from '@tanstack/react-query';
import { Play } from 'lucide-react';
import type { ReactNode } from 'react';
import { ERROR_IN_FORM } from '../../api/cache.ts';
import { api } from '../../api/client.ts';
import { Button } from '../../ui/button.tsx';
import { FormError } from '../../ui/form.tsx';
import { Section } from '../../ui/section.tsx';
import { Sentence } from '../../ui/text.tsx';
import { useDemo } from './use-demo.ts';

function StartDemo(): ReactNode {
  const start = useMutation(
    api.demo.start.mutationOptions({ meta: ERROR_IN_FORM, onSuccess: ({ signInUrl }) => location.assign(signInUrl) }),
  );
  return (
    <>
      <div className="flex gap-x-3 gap-y-2 max-sm:flex-col sm:items-center">
        <Button icon={Play} className="self-start" busy={start.isPending} onClick={() => start.mutate(undefined)}>
          Start the demo
        </Button>
        <p role="status" className="text-faint">
          {start.isPending
            ? 'Starting it, which takes a few seconds…'
            : `It opens on another port of this machine, and is deleted after ${DEMO_MINUTES} minutes.`}
        </p>
      </div>
      <FormError error={start.error} />
    </>
  );
}

export function DemoOffer(): ReactNode {
  const demo = useDemo();
  if (!demo || demo.isDemo) return null;
  return (
    <div className="border-t pt-6">
      <Section
        title="Or see it work first"
        about="Scripted agents get stuck, are healed, ask and finish, in a scratch Steward. It needs no account or key."
      >
        {demo.canStart && isLoopbackUrl(location.href) ? (
          <StartDemo />
        ) : (
          <p className="text-soft">
            <Sentence text="A demo opens only on the machine that runs it. Run `steward demo` on yours." />
          </p>
        )}
      </Section>
    </div>
  );
}
