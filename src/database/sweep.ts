import { Logger } from '@nestjs/common';
import { Interval } from '@nestjs/schedule';
import { isUnavailable } from './database-errors.js';

/** The work of an `@Interval` method, which the scheduler calls even while the last call runs. */
export class Sweep {
  private running?: Promise<void>;

  constructor(
    private readonly name: string,
    private readonly work: () => Promise<void>,
  ) {}

  /** Starts a pass or joins the one under way. An outage is not logged: the next pass tries again. */
  run(): Promise<void> {
    return (this.running ??= this.work()
      .catch((error: unknown) => {
        if (!isUnavailable(error)) new Logger(this.name).error(error);
      })
      .finally(() => (this.running = undefined)));
  }
}

/** `@Interval` for a method that is all the work of a {@link Sweep}. Any call of it is a `run`. */
export function SweepEvery(milliseconds: number): MethodDecorator {
  return (prototype, key, method: PropertyDescriptor) => {
    const work = method.value as () => Promise<void>;
    const sweeps = new WeakMap<object, Sweep>();
    method.value = function (this: object): Promise<void> {
      const sweep = sweeps.get(this) ?? new Sweep(this.constructor.name, () => work.call(this));
      sweeps.set(this, sweep);
      return sweep.run();
    };
    Interval(milliseconds)(prototype, key, method);
  };
}
