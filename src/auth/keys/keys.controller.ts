import { Header, HttpCode, Param } from '@nestjs/common';
import { ApiCreatedResponse, ApiNoContentResponse, ApiOkResponse } from '@nestjs/swagger';
import { ApiError } from '../../http/error.schema.js';
import { ValidBody, ValidQuery } from '../../http/valid-input.decorators.js';
import type { Caller } from '../caller.js';
import { Described, Needs, Operation } from '../operation.decorators.js';
import { CurrentCaller, ManagementController, Scopes } from '../route.decorators.js';
import { ApiKeysService, NO_SUCH_KEY } from './api-keys.service.js';
import { KeyIssuer } from './key-issuer.js';
import { CreateKeyDto, ListKeysDto, toKeyRequest } from './key-requests.dto.js';
import { IssuedKeyView, KeyPageView, KeyView } from './key-views.js';

@ManagementController('keys', 'API keys')
export class KeysController {
  constructor(
    private readonly issuer: KeyIssuer,
    private readonly keys: ApiKeysService,
  ) {}

  @Operation('POST', 'Create a key', 'createKey')
  @Needs('apps:write', 'The new key cannot have more than the calling key has.')
  @Header('Cache-Control', 'no-store')
  @ApiCreatedResponse({ type: IssuedKeyView, description: 'The key, with its secret.' })
  async create(
    @CurrentCaller() caller: Caller,
    @ValidBody(CreateKeyDto) body: CreateKeyDto,
  ): Promise<IssuedKeyView> {
    const request = toKeyRequest(body);
    return new IssuedKeyView(await this.issuer.createKey(caller, caller.accountId, request));
  }

  @Operation('GET', "List the account's keys", 'listKeys')
  @Needs('apps:read', 'Newest first. A test key sees only test keys.')
  @ApiOkResponse({ type: KeyPageView, description: 'One page, revoked keys included.' })
  async list(
    @CurrentCaller() caller: Caller,
    @ValidQuery(ListKeysDto) query: ListKeysDto,
  ): Promise<KeyPageView> {
    const { keys, nextPageToken } = await this.keys.list(caller, query);
    return { keys: keys.map((key) => new KeyView(key)), nextPageToken };
  }

  @Operation('POST :id/rotate', "Replace a key's secret", 'rotateKey')
  @HttpCode(200)
  @Scopes('apps:write')
  @Described(
    'Needs `apps:write`, and all that the key has. The key keeps its id and its tasks.',
    'The old secret stops working, and its streams close.',
  )
  @Header('Cache-Control', 'no-store')
  @ApiOkResponse({ type: IssuedKeyView, description: 'The key, with its new secret.' })
  @ApiError('NOT_FOUND', NO_SUCH_KEY)
  @ApiError('CONFLICT', 'The key is revoked or expired.')
  async rotate(@CurrentCaller() caller: Caller, @Param('id') id: string): Promise<IssuedKeyView> {
    return new IssuedKeyView(await this.keys.rotate(caller, id));
  }

  @Operation('DELETE :id', 'Revoke a key', 'revokeKey')
  @HttpCode(204)
  @Needs(
    'apps:write',
    'Within two seconds the key stops working and its streams close.',
    'Unfinished tasks that only this key could see are cancelled.',
  )
  @ApiNoContentResponse({ description: 'The key is revoked, or was already.' })
  @ApiError('NOT_FOUND', NO_SUCH_KEY)
  async revoke(@CurrentCaller() caller: Caller, @Param('id') id: string): Promise<void> {
    await this.keys.revoke(caller, id);
  }
}
