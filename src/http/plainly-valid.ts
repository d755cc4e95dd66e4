import { getMetadataStorage, type MetadataStorage, ValidationTypes } from 'class-validator';

type Rule = ReturnType<MetadataStorage['getTargetValidationMetadatas']>[number];
type Test = (dto: Record<string, unknown>) => boolean;

const testsByClass = new WeakMap<object, Test[]>();

/**
 * Whether an instance passes its class-validator rules, as far as that is quickly seen. The library
 * looks a class's rules up afresh on each call, among all classes of the process, and makes an error
 * for every member. With `false` it must still be asked.
 */
export function isPlainlyValid(dto: object): boolean {
  let tests = testsByClass.get(dto.constructor);
  if (!tests) {
    const storage = getMetadataStorage();
    const rules = storage.getTargetValidationMetadatas(dto.constructor, '', false, false);
    tests = Object.entries(storage.groupByPropertyName(rules)).map(testOfMember);
    testsByClass.set(dto.constructor, tests);
  }
  return tests.length > 0 && tests.every((test) => test(dto as Record<string, unknown>));
}

function testOfMember([property, rules]: [string, Rule[]]): Test {
  const tests = rules.filter(({ name }) => name !== 'isOptional').flatMap(testsOfRule);
  const optional = rules.some(({ name }) => name === 'isOptional');
  return (dto) =>
    (optional && (dto[property] ?? null) === null) || tests.every((test) => test(dto));
}

function testsOfRule(rule: Rule): Test[] {
  const { propertyName: property, constraints } = rule;
  if (rule.type === ValidationTypes.NESTED_VALIDATION) {
    return [(dto): boolean => isInstance(dto[property]) && isPlainlyValid(dto[property])];
  }
  if (rule.type !== ValidationTypes.CUSTOM_VALIDATION || rule.each || rule.validateIf) {
    return [(): boolean => false];
  }
  return getMetadataStorage()
    .getTargetValidatorConstraints(rule.constraintCls)
    .map((constraint) => (object) => {
      const value = object[property];
      const about = { targetName: object.constructor.name, object, property, value, constraints };
      return !constraint.async && constraint.instance.validate(value, about) === true;
    });
}

/** In a caller's plain JSON, `constructor` may be anything. */
function isInstance(value: unknown): value is object {
  return value instanceof Object && Object.getPrototypeOf(value) !== Object.prototype;
}
