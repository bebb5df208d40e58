import { DEFAULT_SETTINGS, type Settings } from '@steward/core';
import { settings } from '@steward/protocol';

const storedSettings = settings.partial();

/** A setting that is newer than the project's row has its default. */
export const settingsOf = (project: { settings: unknown }): Settings => ({
  ...DEFAULT_SETTINGS,
  ...storedSettings.parse(project.settings),
});

const SETTING_WORDS: Record<keyof Settings, string> = {
  enabled: 'Steward',
  silenceMinutes: 'silence threshold',
  digestTime: 'digest time',
  nudge: 'nudge',
  dismiss: 'dismiss',
  resume: 'resume',
  holdPushes: 'hold pushes',
  continueAtReset: 'continue at reset',
  continueAfterOutage: 'continue after an outage',
  shadow: 'shadow mode',
  backgroundMinutes: 'background ceiling',
  reservePercent: 'reserve',
  slotPattern: 'slot pattern',
  shipContent: 'ship session content',
  keepTranscripts: 'keep transcripts',
  publish: 'publish',
  paused: 'pause',
  budgetUsd: 'daily budget',
  budgetTokens: 'daily token budget',
  agent: 'agent',
  model: 'model',
  permissionMode: 'permission mode',
};

function describeValue(key: keyof Settings, value: Settings[keyof Settings]): string {
  if (typeof value === 'boolean') return value ? 'on' : 'off';
  if (value === null) return key === 'model' || key === 'permissionMode' ? 'default' : 'none';
  if (typeof value === 'string') return value;
  if (key === 'budgetUsd') return `$${value.toFixed(2)}`;
  if (key === 'budgetTokens') return value.toLocaleString('en');
  return key === 'reservePercent' ? `${value}%` : `${value} min`;
}

/** "nudge off", for each setting that differs. */
export function describeDifferences(before: Settings, after: Settings): string[] {
  return settings
    .keyof()
    .options.filter((key) => before[key] !== after[key])
    .map((key) => `${SETTING_WORDS[key]} ${describeValue(key, after[key])}`);
}
