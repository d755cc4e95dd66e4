import type { Type } from '@nestjs/common';
import { jsonSchemaOf, type Schema } from '../skills/schema.js';

/** The options of `@Route`. */
export interface RouteOptions {
  /**
   * An object schema for the query of a GET, a DELETE or an upload, and otherwise for the JSON body.
   * The path's parameters join it, and are checked if it names them.
   */
  input?: Schema;
  /** What Swagger says of the answer: a schema, a class with `@ApiProperty`, a list of one, or a file. */
  gives?: Schema | Type | [Type] | 'file';
  /** The status of a success. The default is 200. */
  status?: number;
  /** Leaves the body unread, for `FileTransfers`, and describes it as a form of one file or several. */
  upload?: 'file' | 'files';
  /** The method's name in a generated client. */
  operationId?: string;
}

/** One member of a route's input. */
export interface Field {
  readonly name: string;
  readonly required: boolean;
  readonly schema: { readonly description?: string };
}

export function fieldsOf(input: Schema | undefined, route: string): Field[] {
  if (!input) return [];
  const {
    type,
    properties = {},
    required = [],
  } = jsonSchemaOf(input, `The input of ${route}`) as {
    type?: string;
    properties?: Record<string, Field['schema']>;
    required?: string[];
  };
  if (type !== 'object') {
    throw new Error(
      `The input of ${route} must be an object. Wrap it in z.object({ … }) or its equivalent.`,
    );
  }
  return Object.entries(properties).map(([name, schema]) => ({
    name,
    schema,
    required: required.includes(name),
  }));
}
