import { Get, Res } from '@nestjs/common';
import type { Response } from 'express';
import { type Period, periodOf } from '../../accounts/period.js';
import type { Member } from '../../auth/members/member.js';
import { Clock } from '../../config/clock.js';
import { dayOf } from '../../credits/holders.js';
import { Ledger } from '../../credits/ledger.js';
import { SPEND_GROUPS, type SpendGroup } from '../../credits/spend.store.js';
import { sendCsv } from '../../tasks/spending/spend-csv.js';
import { SpendReports, type SpendRows } from '../../tasks/spending/spend-reports.js';
import { type SpendRow, TASK_PAGE_TOKEN } from '../../tasks/spending/spend.dto.js';
import { card, emptyState, linkButton, nextPage } from '../kit/components.js';
import { type Fields, QueryFields } from '../kit/fields.js';
import { formPage, formProblem, type FormProblem } from '../kit/form-errors.js';
import { type Content, withQuery } from '../kit/html.js';
import { ConsoleController, CurrentMember } from '../kit/page.decorators.js';
import type { PageResult } from '../kit/page.js';
import { CREDITS_STYLE_NAME } from './credits.style.js';
import { Mentions } from './mentions.js';
import { pageRequest } from './page-request.js';
import { type Days, lastDays, periodName, readDays } from './period.view.js';
import { spendChart } from './spend-chart.js';
import {
  periodPicker,
  sectionLinks,
  SPEND_PATH,
  spendTable,
  statementView,
} from './spend.views.js';

const DEFAULT_DAYS = 30;
const SUMMARY_ROWS = 10;
const PAGE_SIZE = 100;
const ROW_NUMBER = /^\d{1,9}$/;

/** The largest rows of every grouping, or with `by`, all the rows of one. */
@ConsoleController('credits/spend')
export class SpendPageController {
  constructor(
    private readonly reports: SpendReports,
    private readonly ledger: Ledger,
    private readonly mentions: Mentions,
    private readonly clock: Clock,
  ) {}

  @Get()
  async show(
    @CurrentMember() { accountId }: Member,
    @QueryFields() query: Fields,
  ): Promise<PageResult> {
    const days = this.daysOf(query);
    const by = query.text('by') ? query.oneOf('by', SPEND_GROUPS) : undefined;
    let report: Content;
    let problem: FormProblem | undefined;
    try {
      report = await this.report(accountId, days, query, by);
    } catch (error) {
      problem = formProblem(error);
    }
    const whole = linkButton('Whole report', withQuery(SPEND_PATH, days));
    return formPage(problem, {
      title: by ? `Spend by ${by}` : 'Spend report',
      lead: !problem && `${periodName(days)}, in UTC.`,
      actions: [by && whole, linkButton('Credits', '/console/credits')],
      assets: [CREDITS_STYLE_NAME],
      body: [periodPicker(days, by, this.clock.now()), report],
    });
  }

  @Get('csv')
  download(
    @CurrentMember() { accountId }: Member,
    @QueryFields() query: Fields,
    @Res() response: Response,
  ): Promise<void> {
    const by = query.text('by') ? query.oneOf('by', SPEND_GROUPS) : 'skill';
    const period = { accountId, ...periodOf(this.daysOf(query)) };
    response.setHeader('Cache-Control', 'no-store');
    return sendCsv(response, by, this.reports.all({ period, namesPeople: true }, by));
  }

  private daysOf(query: Fields): Days {
    const isChosen = query.all('from').length + query.all('to').length > 0;
    const { from, to } = isChosen ? readDays(query) : lastDays(DEFAULT_DAYS, this.clock.now());
    // Links drop what is empty, and one with neither end would mean the default.
    return { from, to: to || (from ? '' : dayOf(this.clock.now())) };
  }

  private async report(
    accountId: string,
    days: Days,
    query: Fields,
    only?: SpendGroup,
  ): Promise<Content> {
    const period: Period = periodOf(days);
    const pageSize = only ? PAGE_SIZE : SUMMARY_ROWS;
    const after =
      only && pageRequest(query, 'after', only === 'task' ? TASK_PAGE_TOKEN : ROW_NUMBER);
    const { statement, groups } = await this.reports.withStatement(
      { accountId, ...period },
      only ? [only] : SPEND_GROUPS,
      { pageSize, pageToken: after?.pageToken },
    );
    const price = await this.ledger.pricesOf(accountId);
    if (statement.charged === 0) {
      const body = emptyState('Nothing was charged in this period');
      return [statementView(statement, price), card({ body })];
    }

    const pages = [...groups].map(([by, all]) => ({
      by,
      all: all.rows,
      ...(by === 'task' ? all : pageOf(all.rows, Number(after?.pageToken ?? 0), pageSize)),
    }));
    const ids = pages.flatMap(({ rows }) => rows.map(({ id }) => id));
    const names = await this.mentions.lookUp(accountId, ids);
    const cards = pages.map(({ by, all, rows, nextPageToken: next }) => {
      const isChartOnly = by === 'day' && !only;
      return card({
        title: `By ${by}`,
        actions: sectionLinks(days, by, !only && (isChartOnly || next !== undefined)),
        body: [
          by === 'day' && spendChart(all, period, this.clock.now()),
          !isChartOnly && spendTable(by, rows, { total: statement.charged, names, price }),
          only && nextPage(next && withQuery(SPEND_PATH, { ...days, by, after: next }), 'More'),
        ],
      });
    });
    return [statementView(statement, price), cards];
  }
}

function pageOf(rows: SpendRow[], start: number, size: number): SpendRows {
  const end = start + size;
  return {
    rows: rows.slice(start, end),
    nextPageToken: end < rows.length ? String(end) : undefined,
  };
}
