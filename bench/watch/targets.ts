export type Target = (what: string, figure: number, most: number, unit: string) => void;

const rounded = (figure: number): number => Number(figure.toPrecision(3));

/** Prints a figure beside its target. With `check`, a miss makes the process exit 1. */
export const targetsFor =
  ({ check }: { check?: boolean }): Target =>
  (what, figure, most, unit) => {
    const met = figure <= most;
    console.log(`${met ? 'met   ' : 'MISSED'} ${what}: ${rounded(figure)}${unit} (at most ${rounded(most)}${unit})`);
    if (!met && check) process.exitCode = 1;
  };

export const note = (text: string): void => console.log(`       ${text}`);
