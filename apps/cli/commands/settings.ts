import { parseAmount, type Settings } from '@steward/core';
import { settings } from '@steward/protocol';
import { Problem } from '../problem.ts';
import { meansUnset } from './define.ts';

export const SETTING_KEYS = settings.keyof().options;

/** All that a typed word could stand for. The setting's own schema picks among them. */
function meanings(text: string): unknown[] {
  if (meansUnset(text)) return [null];
  if (/^(true|on|yes)$/i.test(text)) return [true, text];
  if (/^(false|off|no)$/i.test(text)) return [false, text];
  if (/^\d+$/.test(text)) return [Number(text), text];
  return [/^\d:\d\d$/.test(text) ? `0${text}` : text];
}

function parseBudget(key: 'budgetUsd' | 'budgetTokens', text: string): unknown {
  // A shell turns an unquoted `$5` into nothing, which must not pass for "no budget".
  if (text === '') throw new Problem(`${key} is empty. Write a number with no $, or none to remove the budget.`);
  if (meansUnset(text) || /^(none|off)$/i.test(text)) return null;
  return key === 'budgetTokens' && text.startsWith('$') ? text : (parseAmount(text) ?? text);
}

function parseAssignment(assignment: string): [string, unknown] {
  const [, name, text = ''] = /^([^=]+)=(.*)$/s.exec(assignment) ?? [];
  if (!name) throw new Problem(`"${assignment}" is not KEY=VALUE. Write it as in silenceMinutes=20.`);
  const key = SETTING_KEYS.find((candidate) => candidate === name);
  if (!key) throw new Problem(`There is no setting named ${name}. Choose from: ${SETTING_KEYS.join(', ')}.`);
  if (key === 'slotPattern' && text.trim() === 'none') return [key, null];
  if (key === 'budgetUsd' || key === 'budgetTokens') return [key, parseBudget(key, text.trim())];
  const candidates = meanings(key === 'reservePercent' ? text.trim().replace(/(?<=\d)%$/, '') : text.trim());
  const fitting = candidates.filter((value) => settings.shape[key].safeParse(value).success);
  return [key, fitting.length > 0 ? fitting[0] : text];
}

/** A value that fits no meaning is passed on as typed, for the contract to refuse in its own words. */
export const parseSettings = (assignments: string[]): Partial<Settings> =>
  Object.fromEntries(assignments.map(parseAssignment));
