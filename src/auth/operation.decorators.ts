import { applyDecorators, RequestMapping, RequestMethod } from '@nestjs/common';
import { ApiOperation } from '@nestjs/swagger';
import { OperatorOnly, Scopes } from './route.decorators.js';

type Method = 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';

/** Serves a route of the management API, such as `'POST :id/rotate'`, and names it in Swagger. */
export function Operation(
  route: Method | `${Method} ${string}`,
  summary: string,
  operationId?: string,
): MethodDecorator {
  const [method, path] = route.split(' ') as [Method, string?];
  return applyDecorators(
    RequestMapping({ method: RequestMethod[method], path }),
    ApiOperation({ operationId, summary }),
  );
}

/** Requires the scope, and says so in the route's description, before any notes. */
export function Needs(scope: string, ...notes: string[]): MethodDecorator {
  return applyDecorators(Scopes(scope), Described(`Needs \`${scope}\`.`, ...notes));
}

/** Like {@link Needs}, for a route that only an operator may use. */
export function NeedsOperator(scope: string, ...notes: string[]): MethodDecorator {
  return applyDecorators(OperatorOnly(), Scopes(scope), Described('For operators.', ...notes));
}

/** A route's description. Swagger's default summary is empty, and would replace the route's own. */
export function Described(...sentences: string[]): MethodDecorator {
  return ApiOperation({ summary: undefined, description: sentences.join(' ') });
}
