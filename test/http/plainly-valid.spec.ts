import 'reflect-metadata';
import {
  IsDefined,
  IsIn,
  IsInt,
  IsOptional,
  IsString,
  Min,
  ValidateIf,
  ValidateNested,
  validateSync,
} from 'class-validator';
import fc from 'fast-check';
import { isPlainlyValid } from '../../src/http/plainly-valid.js';

class Base {
  @IsIn(['a', 1, null]) kind: unknown;
}

class Plain extends Base {
  @IsOptional() @IsInt() @Min(1) count: unknown;
}

class Involved extends Plain {
  @IsOptional() @IsString({ each: true }) list: unknown;
  @IsOptional() @ValidateNested() inner: unknown;
}

class Conditional extends Base {
  @ValidateIf(({ kind }: Base) => kind === 1) @IsDefined() count: unknown;
}

const valid = Object.assign(new Base(), { kind: 'a' });
const objects = [new Base(), valid, [valid], [new Base()], { constructor: 1 }];
const value = fc.constantFrom<unknown>(undefined, null, 'a', '', 0, 1, 1.5, ['a'], [1], ...objects);
const members = fc.record({ kind: value, count: value, list: value, inner: value });
const passes = (dto: object) => validateSync(dto).length === 0;
const runs = { seed: 7, numRuns: 2000 };

describe('isPlainlyValid', () => {
  it('agrees with class-validator on plain rules', () => {
    const agrees = fc.property(members, (given) => {
      const dto = Object.assign(new Plain(), given);
      expect(isPlainlyValid(dto)).toBe(passes(dto));
    });
    fc.assert(agrees, runs);
  });

  it('passes a valid nested instance', () => {
    expect(isPlainlyValid(Object.assign(new Involved(), { kind: 1, inner: valid }))).toBe(true);
  });

  it.each([Involved, Conditional, Object])('passes nothing that it refuses, in %p', (Dto) => {
    const isSound = fc.property(members, (given) => {
      const dto = Object.assign(new Dto(), given);
      expect(isPlainlyValid(dto) && !passes(dto)).toBe(false);
    });
    fc.assert(isSound, runs);
  });
});
