import { AGENT_WORDS, type CardFields, LIMITS, type Settings } from '@steward/core';
import type { ReactNode } from 'react';
import { SelectField, TextArea, TextField } from '../../ui/fields.tsx';
import { type Problems, typedNumber } from '../../ui/form.tsx';
import { AGENT_OPTIONS, MODE_OPTIONS, MODE_WORDS } from '../settings/words.tsx';

/** A card's fields as they stand in a form, where the priority is still text. */
export type TypedCard = Omit<CardFields, 'priority'> & { priority: string };

export const parsedCard = (typed: TypedCard): CardFields => ({
  ...typed,
  title: typed.title.trim(),
  priority: typedNumber(typed.priority),
  model: typed.model?.trim() || null,
});

type FieldsProps = {
  values: TypedCard;
  problems: Problems<CardFields>;
  onChange: (change: Partial<TypedCard>) => void;
};

/** Several lines pasted into the title go to `onPasteLines`, where the title would run them together. */
type CardTextProps = FieldsProps & { onPasteLines?: (text: string) => void; briefIsFixed?: boolean };

export function CardText({ values, problems, onChange, onPasteLines, briefIsFixed }: CardTextProps): ReactNode {
  return (
    <>
      <TextField
        label="Title"
        placeholder={`What should be done?${onPasteLines ? ' Or paste a list.' : ''}`}
        autoFocus
        data-autofocus
        value={values.title}
        problem={problems.title}
        onValue={(title) => onChange({ title })}
        onPaste={(event) => {
          const text = event.clipboardData.getData('text/plain');
          if (!onPasteLines || !/[\r\n]/.test(text.trim())) return;
          event.preventDefault();
          onPasteLines(text);
        }}
      />
      <TextArea
        label="Brief"
        placeholder="What the agent needs to know, and how it can tell that it is done."
        rows={7}
        disabled={briefIsFixed}
        hint={briefIsFixed && 'These are a procedure’s accepted instructions. Add a note to say more.'}
        value={values.brief}
        problem={problems.brief}
        onValue={(brief) => onChange({ brief })}
      />
    </>
  );
}

const FOLLOW_PROJECT = ['', 'Project default'] as const;

export function CardOptions({ values, problems, settings, onChange }: FieldsProps & { settings: Settings }): ReactNode {
  const byDefault = (words: string | null): string => `Default: ${words ?? 'agent’s own'}`;
  return (
    <div className="grid grid-cols-2 gap-3 sm:grid-cols-[6.25rem_1fr_1fr_1fr]">
      <TextField
        label="Priority"
        type="number"
        {...LIMITS.priority}
        hint="Higher runs first"
        value={values.priority}
        problem={problems.priority}
        onValue={(priority) => onChange({ priority })}
      />
      <SelectField
        label="Agent"
        hint={byDefault(AGENT_WORDS[settings.agent])}
        options={[FOLLOW_PROJECT, ...AGENT_OPTIONS]}
        value={values.agent ?? ''}
        onValue={(agent) => onChange({ agent: agent || null })}
      />
      <TextField
        label="Model"
        placeholder="Project default"
        autoCapitalize="none"
        spellCheck={false}
        hint={`${byDefault(settings.model)}. Or a profile: fast, balanced or deep`}
        value={values.model ?? ''}
        problem={problems.model}
        onValue={(model) => onChange({ model })}
      />
      <SelectField
        label="Permission mode"
        hint={byDefault(settings.permissionMode && MODE_WORDS[settings.permissionMode])}
        options={[FOLLOW_PROJECT, ...MODE_OPTIONS]}
        value={values.permissionMode ?? ''}
        onValue={(mode) => onChange({ permissionMode: mode || null })}
      />
    </div>
  );
}
