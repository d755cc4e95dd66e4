import {
  applyDecorators,
  createParamDecorator,
  HttpCode,
  RequestMapping,
  RequestMethod,
  type ExecutionContext,
} from '@nestjs/common';
import type { Request } from 'express';
import { CurrentCaller, Scopes } from '../auth/route.decorators.js';
import { StreamedBody } from '../http/json-body.guard.js';
import { knownEntries, type InputSource } from '../http/to-dto.js';
import { parseWith, type Schema } from '../skills/schema.js';
import { describeRoute } from './describe-route.js';
import { fieldsOf, type RouteOptions } from './route-options.js';

type Method = 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';

/**
 * Serves a controller's method, checks its input and describes it to Swagger. The method is called
 * as `(input, caller)`, like an MCP tool. Further parameters take Nest's own decorators.
 * @param route A method and a path below the controller's, such as `'POST orders/:id/cancel'`.
 * @param scopes The caller needs all of these. With none, any signed-in caller may use the route.
 * @param summary One line for Swagger.
 */
export function Route(
  route: Method | `${Method} ${string}`,
  scopes: string[],
  summary: string,
  options: RouteOptions = {},
): MethodDecorator {
  const [method, path = ''] = route.split(' ') as [Method, string?];
  const { input, upload, status = 200 } = options;
  const source = upload || method === 'GET' || method === 'DELETE' ? 'query' : 'body';
  const parameters = Array.from(path.matchAll(/:(\w+)/g), ([, name]) => name!);
  const fields = fieldsOf(input, route).filter(({ name }) => !parameters.includes(name));
  const names = new Set(fields.map(({ name }) => name));
  const Input = createParamDecorator((_data: unknown, context: ExecutionContext) =>
    readInput(context.getArgByIndex<Request>(0), source, names, input),
  );
  const serve = applyDecorators(
    RequestMapping({ method: RequestMethod[method], path }),
    HttpCode(status),
    Scopes(...scopes),
    ...(upload ? [StreamedBody()] : []),
    ...describeRoute({ ...options, scopes, summary }, parameters, fields, source),
  );
  return (target, key, descriptor) => {
    Input()(target, key, 0);
    CurrentCaller()(target, key, 1);
    serve(target, key, descriptor);
  };
}

async function readInput(
  request: Request,
  source: InputSource,
  names: ReadonlySet<string>,
  schema?: Schema,
): Promise<unknown> {
  if (!schema) return request.params;
  const given: unknown = request[source] === undefined ? {} : request[source];
  const absent = source === 'query' ? '' : null;
  const present = knownEntries(given, names, source).filter(([, value]) => value !== absent);
  const checked = await parseWith(
    schema,
    { ...Object.fromEntries(present), ...request.params },
    '',
  );
  return { ...request.params, ...(checked as object) };
}
