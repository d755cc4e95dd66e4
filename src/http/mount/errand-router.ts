import type { IncomingHttpHeaders, IncomingMessage } from 'node:http';
import { Injectable } from '@nestjs/common';
import { ExpressAdapter } from '@nestjs/platform-express';
import { type Express, type Request, type RequestHandler, Router } from 'express';
import { HttpSettings } from '../../config/settings.js';
import { expandRoute } from './agent-routes.js';
import { mountedPathOf } from './mounted-controller.decorator.js';
import type { Route } from './receive-routes.js';
import { RouteTable } from './route-table.js';

/** Express tries routes one by one, so the busiest lead. */
const BUSIEST_FIRST = [/^\/a2a\b/, /^\/agents\/[^/]+\/a2a\b/, /^/];

const AGENT_DOCUMENT = /^\/\.well-known\/(agent-card\.json$|agent\.json$|agent-skills\/)/;
const OAUTH_DOCUMENT = /^\/\.well-known\/oauth-(?:authorization-server|protected-resource)(\/.*)/;

const HIDDEN = Symbol('hiddenHeaders');

type HidingRequest = IncomingMessage & { [HIDDEN]?: IncomingHttpHeaders };

/** In HTTP, a request with neither of these has no body. */
const FRAMING = ['content-length', 'transfer-encoding'];

/**
 * Serves Errand's routes behind the application's middleware. On them, a request's `url` and `path`
 * lack the `path` option. Below a path of its own, Errand comes before the application's controllers,
 * whose wildcards would hide it. At the root it comes after them, so that it never hides one of them.
 */
@Injectable()
export class ErrandRouter {
  /** For what is no controller, such as Swagger's pages. It gets the requests that no route took. */
  readonly express: Router = Router();
  readonly adapter: ExpressAdapter = new ExpressAdapter(this.express);

  private readonly router = Router();
  private readonly routes: Route[] = [];
  private readonly own = new RouteTable();
  /** The application's routes that come first. */
  private readonly ahead = new RouteTable();
  private mounted = false;
  private ownsRoot = true;

  constructor(private readonly config: HttpSettings) {}

  /** Inside an application, `POST /` is the application's, unless Errand has a path of its own. */
  shareOrigin(): void {
    this.ownsRoot = this.config.path !== '';
  }

  /** Keeps a route of Errand's, and gives any other to the application as it is. */
  place(route: Route, application: Express): void {
    const { verb, path, handler } = route;
    if (this.config.path) this.mount(application);
    const below = mountedPathOf(path);
    if (below === undefined) {
      application[verb](path, handler);
      if (!this.mounted) this.ahead.add(verb, path);
    } else if (below !== '/' || verb !== 'post' || this.ownsRoot) {
      for (const own of expandRoute({ ...route, path: below }, Object.keys(this.config.agents))) {
        this.routes.push(own);
        this.own.add(verb, this.config.path + own.path);
      }
    }
  }

  /** Starts to serve, once every route has its place. */
  open(application: Express): void {
    const rank = ({ path }: Route): number => BUSIEST_FIRST.findIndex((start) => start.test(path));
    for (const { verb, path, handler } of this.routes.sort((a, b) => rank(a) - rank(b))) {
      this.router[verb](path, handler);
    }
    this.router.use(this.express);
    this.mount(application);
    if (!this.config.path) return;
    application.use((request, response, next) =>
      this.isSoughtAtRoot(request.path) ? this.enter(request, response, next) : next(),
    );
  }

  /**
   * Takes the requests for Errand's routes past an application's body parsers, which have other
   * limits and other errors. It must be the application's first middleware.
   */
  readonly bypassParsers: RequestHandler = (request, _response, next) => {
    if (FRAMING.some((name) => name in request.headers) && this.serves(request)) hideBody(request);
    next();
  };

  private serves({ method, path }: Request): boolean {
    return this.own.has(method, path) && !this.ahead.has(method, path);
  }

  private mount(application: Express): void {
    if (!this.mounted) application.use(this.config.path || '/', this.enter);
    this.mounted = true;
  }

  private readonly enter: RequestHandler = (request, response, next) => {
    const hidden = (request as HidingRequest)[HIDDEN];
    if (hidden) Object.assign(request.headers, hidden);
    this.router(request, response, next);
  };

  /** Clients look for an agent at the root of its origin. OAuth's put the path after the name. */
  private isSoughtAtRoot(path: string): boolean {
    const subject = OAUTH_DOCUMENT.exec(path)?.[1];
    if (subject === undefined) return AGENT_DOCUMENT.test(path);
    return `${subject}/`.startsWith(`${new URL(this.config.publicUrl).pathname}/`);
  }
}

/** Makes a request look as if it had no body, so that any parser on its way leaves it unread. */
function hideBody(request: HidingRequest): void {
  const { headers } = request;
  const hidden: IncomingHttpHeaders = (request[HIDDEN] = {});
  for (const name of FRAMING.filter((name) => name in headers)) {
    hidden[name] = headers[name];
    delete headers[name];
  }
}
