import { Req, Res, UseGuards } from '@nestjs/common';
import { ApiExtraModels, ApiOkResponse, getSchemaPath } from '@nestjs/swagger';
import type { Request, Response } from 'express';
import { periodOf } from '../../accounts/period.js';
import { type Caller, hasScope } from '../../auth/caller.js';
import { Described, Operation } from '../../auth/operation.decorators.js';
import { CurrentCaller, ManagementController, Scopes } from '../../auth/route.decorators.js';
import { LiveKeyGuard } from '../../credits/management/live-key.guard.js';
import { sendJson } from '../../http/send-json.js';
import { ValidQuery } from '../../http/valid-input.decorators.js';
import { sendCsv } from './spend-csv.js';
import { SpendReports } from './spend-reports.js';
import { SpendQuery, SpendView } from './spend.dto.js';

@ManagementController('account/spend', 'Credits')
@UseGuards(LiveKeyGuard)
export class SpendController {
  constructor(private readonly reports: SpendReports) {}

  @Operation('GET', 'Add up what was charged, by skill, credential, task or day', 'getSpend')
  @Scopes('account:read')
  @Described('Needs `account:read`. The CSV has every row, in the columns id, name and credits.')
  @ApiExtraModels(SpendView)
  @ApiOkResponse({
    description: 'The charges of the period.',
    content: {
      'application/json': { schema: { $ref: getSchemaPath(SpendView) } },
      'text/csv': { schema: { type: 'string' } },
    },
  })
  async get(
    @CurrentCaller() caller: Caller,
    @ValidQuery(SpendQuery) query: SpendQuery,
    @Req() request: Request,
    @Res() response: Response,
  ): Promise<void> {
    const period = { accountId: caller.accountId, ...periodOf(query) };
    const asked = { period, namesPeople: hasScope(caller, 'members:read') };
    if ((query.format ?? request.accepts('json', 'csv')) === 'csv') {
      return sendCsv(response, query.by, this.reports.all(asked, query.by));
    }
    sendJson(response, 200, await this.reports.report(asked, query.by, query));
  }
}
