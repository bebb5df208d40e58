import type { MeView } from '@steward/protocol';
import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useEffect } from 'react';
import { toast } from 'sonner';
import { ERROR_IN_FORM } from '../../api/cache.ts';
import { api } from '../../api/client.ts';
import { Button } from '../../ui/button.tsx';
import { SelectField } from '../../ui/fields.tsx';
import { ROWS, Section } from '../../ui/section.tsx';

const browsersZone = (): string => Intl.DateTimeFormat().resolvedOptions().timeZone;
const inWords = (zone: string): string => zone.replaceAll('_', ' ');

/** The first browser that a person uses tells their zone. If it cannot, the server's stands, and nobody is troubled. */
export function useToldZone({ zone }: MeView): void {
  const { mutate } = useMutation(api.me.update.mutationOptions({ meta: ERROR_IN_FORM }));
  useEffect(() => {
    if (zone === null) mutate({ zone: browsersZone() });
  }, [zone, mutate]);
}

export function Zone({ me }: { me: MeView }): ReactNode {
  const save = useMutation(api.me.update.mutationOptions({ onSuccess: () => void toast('Time zone saved') }));
  const zone = (save.isPending ? save.variables.zone : me.zone) ?? '';
  const zones = [...new Set([zone, browsersZone(), 'UTC', ...Intl.supportedValuesOf('timeZone')])].sort();
  return (
    <Section
      title="Time zone"
      about="Your digests and quiet hours follow it. Changing it makes no digest miss or repeat anything."
    >
      <div className={`${ROWS} flex flex-wrap items-end gap-x-4 gap-y-2 divide-y-0 p-4`}>
        <SelectField
          label="Your zone"
          className="w-full sm:w-72"
          options={zones.map((name) => [name, inWords(name) || 'The server’s'] as const)}
          value={zone}
          onValue={(chosen) => chosen && save.mutate({ zone: chosen })}
        />
        {zone !== browsersZone() && (
          <Button busy={save.isPending} onClick={() => save.mutate({ zone: browsersZone() })}>
            Use this browser’s: {inWords(browsersZone())}
          </Button>
        )}
      </div>
    </Section>
  );
}
