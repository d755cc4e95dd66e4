/** A step whose work has begun and is not over. */
export interface StepInFlight {
  /** Begin no other attempt. */
  interrupt(): void;
  abort(): void;
}

/** The steps that a run must see finish, or give up, before it lets go of its task. */
export class StepsInFlight extends Set<StepInFlight> {
  private onDrained?: () => void;

  /** Gives whether that was the last. */
  remove(step: StepInFlight): boolean {
    const last = this.delete(step) && this.size === 0;
    if (last) {
      this.onDrained?.();
    }
    return last;
  }

  /** Resolves once there is none. */
  async drain(): Promise<void> {
    if (this.size > 0) {
      await new Promise<void>((resolve) => (this.onDrained = resolve));
    }
  }
}
