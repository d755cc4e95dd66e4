import { Header, HttpCode, Param } from '@nestjs/common';
import { ApiCreatedResponse, ApiNoContentResponse, ApiOkResponse } from '@nestjs/swagger';
import { ApiError } from '../../../http/error.schema.js';
import { ValidBody, ValidQuery } from '../../../http/valid-input.decorators.js';
import type { Caller } from '../../caller.js';
import { toKeyRequest } from '../../keys/key-requests.dto.js';
import { Described, Needs, Operation } from '../../operation.decorators.js';
import { CurrentCaller, ManagementController, Scopes } from '../../route.decorators.js';
import {
  AppPageView,
  AppView,
  CreateServiceAccountDto,
  IssuedServiceAccountView,
  ListAppsDto,
} from './app.dto.js';
import { AppsService, NO_SUCH_APP } from './apps.service.js';
import { ServiceAccounts } from './service-accounts.js';

@ManagementController('apps', 'Apps and service accounts')
export class AppsController {
  constructor(
    private readonly apps: AppsService,
    private readonly services: ServiceAccounts,
  ) {}

  @Operation('POST', 'Create a service account', 'createServiceAccount')
  @Scopes('apps:write')
  @Described(
    'Needs an API key with `apps:write`. The service account cannot have more than that key has.',
    "Without `scopes`, it gets those of the key's scopes that do not manage the account.",
  )
  @Header('Cache-Control', 'no-store')
  @ApiCreatedResponse({ type: IssuedServiceAccountView, description: 'It, with its secret.' })
  @ApiError('CONFLICT', 'The built-in OAuth server is off.')
  async create(
    @CurrentCaller() caller: Caller,
    @ValidBody(CreateServiceAccountDto) body: CreateServiceAccountDto,
  ): Promise<IssuedServiceAccountView> {
    return new IssuedServiceAccountView(await this.services.create(caller, toKeyRequest(body)));
  }

  @Operation('GET', "List the account's apps and service accounts", 'listApps')
  @Needs('apps:read', 'Newest first. A test key sees only test service accounts.')
  @ApiOkResponse({ type: AppPageView, description: 'One page, revoked apps included.' })
  async list(
    @CurrentCaller() caller: Caller,
    @ValidQuery(ListAppsDto) query: ListAppsDto,
  ): Promise<AppPageView> {
    const { items, nextPageToken } = await this.apps.list(caller, query);
    return { apps: items.map((app) => new AppView(app)), nextPageToken };
  }

  @Operation('POST :id/rotate', "Replace a service account's secret", 'rotateServiceAccount')
  @HttpCode(200)
  @Scopes('apps:write')
  @Described(
    'Needs the key that made it, with `apps:write`. It keeps its id and its tasks.',
    'The old secret and its tokens stop working.',
  )
  @Header('Cache-Control', 'no-store')
  @ApiOkResponse({ type: IssuedServiceAccountView, description: 'It, with its new secret.' })
  @ApiError('NOT_FOUND', NO_SUCH_APP)
  @ApiError('CONFLICT', 'It is revoked or expired, or is no service account.')
  async rotate(
    @CurrentCaller() caller: Caller,
    @Param('id') id: string,
  ): Promise<IssuedServiceAccountView> {
    return new IssuedServiceAccountView(await this.services.rotate(caller, id));
  }

  @Operation('DELETE :id', 'Revoke an app or a service account', 'revokeApp')
  @HttpCode(204)
  @Needs(
    'apps:write',
    'Within two seconds its tokens stop working and its streams close.',
    'Unfinished tasks that only it could see are cancelled.',
  )
  @ApiNoContentResponse({ description: 'It is revoked, or was already.' })
  @ApiError('NOT_FOUND', NO_SUCH_APP)
  async revoke(@CurrentCaller() caller: Caller, @Param('id') id: string): Promise<void> {
    await this.apps.revoke(caller, id);
  }
}
