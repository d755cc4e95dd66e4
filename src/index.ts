// Serving
export { ErrandModule } from './errand.module.js';
export { ERRAND_CONFIG, type ErrandConfig, type ErrandOptions } from './config/errand-config.js';
export { serve } from './server/serve.js';

// Writing skills
export { Skill } from './skills/skill.decorator.js';
export type { SkillOptions } from './skills/skill-options.js';
export type { Schema } from './skills/schema.js';
export type * from './skills/skill-handler.js';
export type * from './skills/skill-request.js';
export type * from './skills/task-context.js';
export type * from './skills/task-call.js';
export type * from './skills/decision.js';
export { textOf, type Content } from './skills/content.js';
export type { Duration } from './config/duration.js';
export { A2aError, invalidParams, PublicError, Refusal } from './protocol/errors.js';
export { TaskEvents } from './tasks/waits/task-events.js';

// Extending it
export { A2aModule } from './a2a/a2a.module.js';
export { A2aGateway, type GatewayCallOptions } from './a2a/service/a2a-gateway.js';
export type { AgentCard } from './protocol/agent-card.js';
export { AuthModule } from './auth/auth.module.js';
export { Authenticator, type Identity, type SignInRequest } from './auth/sign-in/authenticator.js';
export { Callers } from './auth/sign-in/callers.js';
export { SkillsModule } from './skills/skills.module.js';
export { SkillCatalogue, type SkillSummary } from './skills/skill-catalogue.js';
export { TasksModule } from './tasks/tasks.module.js';
export { TaskRecord } from './tasks/store/task.entity.js';
export {
  TaskListener,
  type ListenerTools,
  type TaskStateChange,
} from './tasks/listeners/task-listener.js';
export { StepInterceptor, type InterceptedStep } from './tasks/run/step-interceptors.js';

// A module's own tables, jobs and services
export { AccountsService } from './accounts/accounts.service.js';
export { AccountFeatures } from './accounts/account-features.js';
export { idPattern, newId } from './accounts/prefixed-id.js';
export { Clock } from './config/clock.js';
export { importOptional, MissingPackageError } from './config/import-optional.js';
export { Ledger } from './credits/ledger.js';
export { Batcher } from './database/batcher.js';
export { Database, sqlOf } from './database/database.js';
export { Jobs } from './database/jobs.js';
export { describeError } from './http/describe-error.js';
export { isStorableText } from './protocol/limits.js';
export { TaskRemover } from './tasks/store/task-remover.js';
export { Tasks, type TaskRequest } from './tasks/api/tasks.js';

// Files
export * from './files/index.js';
export { filesOf } from './skills/file-parts.js';

// Adding routes
export { hasScope, type Caller } from './auth/caller.js';
export {
  CurrentCaller,
  ErrandController,
  ManagementController,
  OperatorOnly,
  Public,
  Scopes,
} from './auth/route.decorators.js';
export { ScopeCatalogue } from './auth/scope-catalogue.js';
export { requireScope } from './auth/scopes.js';
export { TaskSchema } from './a2a/rest/schemas/task.schema.js';
export type { AgentOptions } from './config/agent.options.js';
export { LinkLimiter } from './auth/link-limiter.js';
export { ApiError } from './http/error.schema.js';
export { StreamedBody } from './http/json-body.guard.js';
export { isErrandRoute } from './http/mount/mounted-controller.decorator.js';
export { IsId, IsText } from './http/text-rules.js';
export { Route } from './routes/route.decorator.js';
export type { RouteOptions } from './routes/route-options.js';
export { ValidBody, ValidQuery } from './http/valid-input.decorators.js';

// Adding MCP tools and Agent Skills
export { McpTool, type McpToolOptions } from './mcp/mcp-tool.decorator.js';
export { provideAgentSkills } from './a2a/agent-skills/provide-agent-skills.js';

// Adding pages
export { ConsoleCookies } from './console/kit/console-cookies.js';
export {
  actionButton,
  badge,
  banner,
  barChart,
  button,
  card,
  checkbox,
  ConsoleAssets,
  ConsoleController,
  ConsoleNav,
  ConsoleSessions,
  copyable,
  CurrentMember,
  elapsed,
  emptyState,
  facts,
  field,
  Fields,
  form,
  FormFields,
  formProblem,
  fragment,
  html,
  live,
  liveBadge,
  nextPage,
  NoCsrf,
  page,
  PageController,
  QueryFields,
  raw,
  redirect,
  relativeTime,
  Roles,
  row,
  safeReturnPath,
  SignInMethods,
  stat,
  table,
  time,
  TokenPageSections,
  withQuery,
} from './console/kit/index.js';
export type {
  Column,
  FormProblem,
  Html,
  Member,
  PageOptions,
  PageResult,
  Tone,
} from './console/kit/index.js';
export type { Content as PageContent } from './console/kit/html.js';

// Webhooks
export { PushModule } from './push/push.module.js';
export { Webhooks } from './push/management/webhooks.js';
export type { StoredPushConfig } from './push/management/push.service.js';
export { verifyPush } from './push/verify-push.js';

// A2A 1.0
export { isInterrupted, isTerminal } from './protocol/task.js';
export type {
  Artifact,
  Message,
  Metadata,
  Part,
  Task,
  TaskState,
  TaskStatus,
} from './protocol/task.js';
export type {
  ListTasksResponse,
  SendMessageResponse,
  StreamResponse,
} from './protocol/operations.js';
