/** What a scripted agent can do. Files, commands and tools are real; only the model is missing. */
export type Step =
  | { do: 'say'; text: string }
  | { do: 'ask' | 'finish' | 'commit'; text: string }
  | { do: 'read'; path: string }
  | { do: 'write'; path: string; text: string }
  | { do: 'edit'; path: string; from: string; to: string }
  /** With `why`, it first stops at a permission prompt. */
  | { do: 'run'; command: string; why?: string }
  | { do: 'think'; ms: number }
  | { do: 'fail' }
  | { do: 'die' };

/** The steps that follow one prompt. */
export type Turn = (heard: string) => Step[];

export type Play = { title: string; brief: string; turns: Turn[]; isLong?: boolean };

export const say = (text: string): Step => ({ do: 'say', text });
export const ask = (text: string): Step => ({ do: 'ask', text });
export const finish = (text: string): Step => ({ do: 'finish', text });
export const commit = (text: string): Step => ({ do: 'commit', text });
export const read = (path: string): Step => ({ do: 'read', path });
export const write = (path: string, text: string): Step => ({ do: 'write', path, text });
export const edit = (path: string, from: string, to: string): Step => ({ do: 'edit', path, from, to });
export const run = (command: string, why?: string): Step => ({ do: 'run', command, why });
export const think = (ms: number): Step => ({ do: 'think', ms });
export const FAIL: Step = { do: 'fail' };
export const DIE: Step = { do: 'die' };
