import type { StandardJSONSchemaV1, StandardSchemaV1 } from '@standard-schema/spec';
import { z } from 'zod';
import { invalidParams } from '../protocol/errors.js';

const MAX_VIOLATIONS = 20;

/** A schema of zod, Valibot, ArkType or any library with Standard Schema and Standard JSON Schema. */
export type Schema<Output = unknown> = StandardSchemaV1<unknown, Output> & StandardJSONSchemaV1;

type Json = Record<string, unknown>;

/** By vendor: how to leave out a rule that JSON Schema cannot state. It is checked all the same. */
const LENIENT: Readonly<Record<string, Json>> = {
  zod: { unrepresentable: 'any' },
  valibot: { errorMode: 'ignore' },
  arktype: { fallback: ({ base }: { base: unknown }) => base },
};

function standardOf(value: unknown): Partial<Schema['~standard']> | undefined {
  return (value as Partial<Schema> | undefined)?.['~standard'];
}

/** An option that takes a {@link Schema}. */
export const schemaOption = z
  .custom<Schema>(
    (value) => typeof standardOf(value)?.validate === 'function',
    'Expected a Standard Schema, such as z.object({ … }) of zod 4',
  )
  .refine((value) => typeof standardOf(value)?.jsonSchema?.input === 'function', {
    error:
      'This schema gives no JSON Schema. With Valibot, wrap it in toStandardJsonSchema() of ' +
      '@valibot/to-json-schema. With zod, import it from "zod" 4.2 or later. With another ' +
      'library, use a version that has Standard JSON Schema',
  });

/** What the schema accepts, as JSON Schema. `subject` names it in the error that stops the boot. */
export function jsonSchemaOf(schema: Schema, subject: string): Json {
  const { jsonSchema, vendor } = schema['~standard'];
  try {
    return jsonSchema.input({ target: 'draft-2020-12', libraryOptions: LENIENT[vendor] });
  } catch (cause) {
    const reason = cause instanceof Error ? cause.message : String(cause);
    throw new Error(
      `${subject} gives no JSON Schema of draft 2020-12. Change or remove the part that this names: ${reason}`,
      { cause },
    );
  }
}

/** A copy for use inside another document, in which `move` gives each local `$ref` its new place. */
export function withReferences(schema: Json, move: (pointer: string) => string): Json {
  const rewrite = (key: string, value: unknown): unknown =>
    key === '$ref' && typeof value === 'string' && value.startsWith('#')
      ? `#${move(value.slice(1))}`
      : value;
  return JSON.parse(JSON.stringify({ ...schema, $schema: undefined }, rewrite)) as Json;
}

/** The checked value, or -32602 with each field below `root` that is wrong. */
export async function parseWith<Output>(
  schema: Schema<Output>,
  value: unknown,
  root: string,
): Promise<Output> {
  const result = await validate(schema, value);
  if (!result.issues) return result.value;
  const issues = Array.from(result.issues).slice(0, MAX_VIOLATIONS);
  throw invalidParams(
    ...issues.map(({ path = [], message }) => ({
      field: [...(root ? [root] : []), ...Array.from(path, keyOf)].join('.'),
      description: message,
    })),
  );
}

/** Zod's standard `validate` would start an asynchronous refinement twice, and await only one. */
async function validate<Output>(
  schema: Schema<Output>,
  value: unknown,
): Promise<StandardSchemaV1.Result<Output>> {
  if (!(schema instanceof z.ZodType)) return schema['~standard'].validate(value);
  const { data, error } = await schema.safeParseAsync(value);
  return error ?? { value: data as Output };
}

function keyOf(segment: PropertyKey | StandardSchemaV1.PathSegment): string {
  return String(typeof segment === 'object' ? segment.key : segment);
}
