import type { Type } from '@nestjs/common';
import { getMetadataStorage, ValidationTypes } from 'class-validator';
import { invalidParams } from '../protocol/errors.js';

/** Where the input came from. A query has only text, which is converted to the declared types. */
export type InputSource = 'body' | 'query';

interface Field {
  readonly type: unknown;
  readonly nested: boolean;
}

const MAX_ECHOED_NAME = 64;
const fieldsByClass = new WeakMap<Type, Map<string, Field>>();

/**
 * Copies input onto an instance of a DTO class. It descends only into `@ValidateNested()` objects,
 * so free-form JSON is passed on untouched.
 */
export function toDto<T extends object>(
  type: Type<T>,
  input: unknown,
  source: InputSource,
  path: string = '',
): T {
  const fields = fieldsOf(type);
  const dto = new type() as Record<string, unknown>;
  const prefix = path && `${path}.`;

  for (const [name, value] of knownEntries(input, fields, source, path)) {
    const field = fields.get(name)!;
    if (source === 'query') {
      if (value !== '') dto[name] = fromText(value, field.type);
    } else if (field.nested && value !== null) {
      dto[name] = toDto(field.type as Type<object>, value, source, prefix + name);
    } else {
      dto[name] = value;
    }
  }
  return dto as T;
}

/** An object's members. An unknown one is refused: a misspelt restriction must not be read as none. */
export function knownEntries(
  input: unknown,
  fields: ReadonlyMap<string, unknown> | ReadonlySet<string>,
  source: InputSource,
  path: string = '',
): [string, unknown][] {
  if (typeof input !== 'object' || input === null || Array.isArray(input)) {
    throw invalidParams({ field: path || source, description: 'must be a JSON object' });
  }
  const entries = Object.entries(input);
  const [unknown] = entries.find(([name]) => !fields.has(name)) ?? [];
  if (unknown === undefined) return entries;
  throw invalidParams({
    field: (path && `${path}.`) + unknown.slice(0, MAX_ECHOED_NAME),
    description: `is not a known field; the fields are ${[...fields.keys()].join(', ')}`,
  });
}

/** Text that does not convert is left as it is, for the field's own rule to refuse. */
function fromText(value: unknown, type: unknown): unknown {
  if (typeof value !== 'string') return value;
  if (type === Number && /^-?\d+(\.\d+)?$/.test(value)) return Number(value);
  if (type === Boolean && (value === 'true' || value === 'false')) return value === 'true';
  return type === Array ? [value] : value;
}

function fieldsOf(type: Type): Map<string, Field> {
  let fields = fieldsByClass.get(type);
  if (fields) return fields;

  fields = new Map();
  for (const rule of getMetadataStorage().getTargetValidationMetadatas(type, '', true, false)) {
    const name = rule.propertyName;
    const declared: unknown = Reflect.getMetadata('design:type', type.prototype as object, name);
    const nested = rule.type === ValidationTypes.NESTED_VALIDATION;
    if (nested && (declared === Array || declared === Object || declared === undefined)) {
      throw new TypeError(`${type.name}.${name} has @ValidateNested(), so declare it as a class.`);
    }
    fields.set(name, { type: declared, nested: nested || fields.get(name)?.nested === true });
  }
  fieldsByClass.set(type, fields);
  return fields;
}
