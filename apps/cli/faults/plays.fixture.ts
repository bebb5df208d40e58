/** Stands for the demo's plays, so that its scripted agent makes the trouble that its card's title names. */
import { appendFileSync } from 'node:fs';
import { FAIL, run, think } from '../demo/agent/steps.ts';

export const MODEL = 'scripted-demo';
export const AFTER_DENIAL = [];

const PLAYS = {
  Fails: [FAIL],
  Works: [think(600_000)],
  Asks: [run('true', 'Go on')],
  Waits: [run('until [ -e "$HOME/cue" ]; do sleep 0.2; done'), FAIL],
};

/** Each prompt is written down where no runner can lose it. */
export const turnAt = (opening: string) => () => {
  const [, title, play] = /^Your task: ((\w+).*)$/m.exec(opening);
  appendFileSync(`${process.env.HOME}/prompts`, `${title}\n`);
  return [...PLAYS[play]];
};
