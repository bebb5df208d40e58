/** A process that can be killed between any two of its effects. Once it is dead, whatever is left of it has none. */
export class Killed extends Error {}

export class Life {
  isOver = false;
  private effectsLeft = Number.POSITIVE_INFINITY;

  begin(): void {
    this.isOver = false;
    this.spare();
  }

  killAfter(effects: number): void {
    this.effectsLeft = effects;
  }

  spare(): void {
    this.killAfter(Number.POSITIVE_INFINITY);
  }

  /** Call it just before each effect. */
  spend(): void {
    if (this.effectsLeft-- <= 0) this.isOver = true;
    if (this.isOver) throw new Killed('Killed');
  }
}

export const runnerLife = new Life();
export const planeLife = new Life();
