import { digestPath } from '@steward/core';
import type { AwayView } from '@steward/protocol';
import { useMutation } from '@tanstack/react-query';
import { useRouter } from 'next/navigation';
import { Switch } from 'radix-ui';
import { type ReactNode, useState } from 'react';
import { toast } from 'sonner';
import { ERROR_IN_FORM } from '../../api/cache.ts';
import { api } from '../../api/client.ts';
import { useViewer } from '../shell/viewer.ts';
import { BedtimeCheck } from './bedtime-check.tsx';

const WRITING = 'away digest';

export function AwaySwitch(): ReactNode {
  const { me } = useViewer();
  const router = useRouter();
  const [checking, setChecking] = useState(false);
  const leave = useMutation(api.away.set.mutationOptions({ meta: ERROR_IN_FORM }));
  const comeBack = useMutation(
    api.away.set.mutationOptions({
      onMutate: () => void toast.loading('Writing what happened while you were away…', { id: WRITING }),
      onSettled: () => void toast.dismiss(WRITING),
      onSuccess: ({ digests: [first, second] }: AwayView) => {
        if (first?.id) router.push(second ? '/digest' : digestPath(first.id));
      },
    }),
  );
  const isAway = leave.isPending || (me.awaySince !== null && !comeBack.isPending);

  function check(): void {
    setChecking(true);
    leave.mutate({ on: true });
  }

  return (
    <>
      <label
        htmlFor="away"
        className="flex shrink-0 cursor-pointer items-center gap-x-2 font-medium text-soft max-sm:flex-col max-sm:text-xs"
      >
        Away
        <Switch.Root
          id="away"
          title={isAway ? 'Switch off for a digest of your time away' : 'Switch on for a bedtime check'}
          checked={isAway}
          onCheckedChange={(on) => (on ? check() : comeBack.mutate({ on }))}
          className="relative flex h-5 w-9 shrink-0 items-center rounded-full bg-line-strong px-0.5 transition-colors after:absolute after:-inset-2 data-[state=checked]:bg-accent"
        >
          <Switch.Thumb className="size-4 rounded-full bg-on-accent shadow-card transition-transform data-[state=checked]:translate-x-4" />
        </Switch.Root>
      </label>
      {checking && (
        <BedtimeCheck
          checks={leave.data?.checks}
          error={leave.error}
          onAgain={check}
          onClose={() => setChecking(false)}
        />
      )}
    </>
  );
}
