import {
  ApiBody,
  ApiConsumes,
  ApiOperation,
  ApiParam,
  ApiQuery,
  ApiResponse,
} from '@nestjs/swagger';
import type { InputSource } from '../http/to-dto.js';
import { jsonSchemaOf } from '../skills/schema.js';
import type { Field, RouteOptions } from './route-options.js';

const FILE = { type: 'string', format: 'binary' };

/** The decorators that describe a route to Swagger. */
export function describeRoute(
  {
    scopes,
    summary,
    gives,
    status = 200,
    upload,
    operationId,
  }: RouteOptions & { scopes: string[]; summary: string },
  parameters: readonly string[],
  fields: readonly Field[],
  source: InputSource,
): MethodDecorator[] {
  const description = scopes.length > 0 ? `Needs \`${scopes.join('` and `')}\`.` : undefined;
  return [
    ApiOperation({ summary, description, ...(operationId && { operationId }) }),
    ...parameters.map((name) => ApiParam({ name, type: String })),
    ...(source === 'query' ? fields.map(inQuery) : inBody(fields)),
    ...(upload ? asForm(upload) : []),
    ApiResponse({ status, description: 'It is done.', ...answerOf(gives, summary) }),
  ];
}

function inQuery(field: Field): MethodDecorator {
  return ApiQuery({ ...field, description: field.schema.description });
}

function inBody(fields: readonly Field[]): MethodDecorator[] {
  const required = fields.filter((field) => field.required).map(({ name }) => name);
  const properties = Object.fromEntries(fields.map(({ name, schema }) => [name, schema]));
  const schema = { type: 'object', properties, ...(required.length > 0 && { required }) };
  return fields.length > 0 ? [ApiBody({ schema, required: required.length > 0 })] : [];
}

function asForm(upload: 'file' | 'files'): MethodDecorator[] {
  const file = upload === 'file' ? FILE : { type: 'array', items: FILE };
  const schema = { type: 'object', properties: { file }, required: ['file'] };
  return [ApiConsumes('multipart/form-data'), ApiBody({ schema })];
}

function answerOf(gives: RouteOptions['gives'], summary: string): object {
  if (gives === 'file') return { content: { 'application/octet-stream': { schema: FILE } } };
  if (!gives || !('~standard' in gives)) return { type: gives };
  const schema = jsonSchemaOf(gives, `The answer of "${summary}"`);
  return { schema: { ...schema, $schema: undefined } };
}
