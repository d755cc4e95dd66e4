import { Get, NotFoundException, Param } from '@nestjs/common';
import { isUUID } from 'class-validator';
import {
  ConsoleController,
  ConsoleNav,
  CurrentMember,
  Database,
  Fields,
  fragment,
  html,
  type Member,
  page,
  type PageContent,
  type PageResult,
  QueryFields,
} from 'errand-a2a';
import { LessThan } from 'typeorm';
import { PANEL_STYLE } from '../panel.style.js';
import { AnswerLinks } from '../questions/answer-links.js';
import { PublishedQuestion } from '../questions/question.entity.js';
import { readReasons } from './read-results.js';
import { closedView, listView, liveView, PATH } from './results.view.js';

const QUESTIONS_A_PAGE = 20;

/** The account's questions and their results, in the console. */
@ConsoleController('questions')
export class ResultsPageController {
  constructor(
    private readonly database: Database,
    private readonly links: AnswerLinks,
    nav: ConsoleNav,
  ) {
    nav.add({ label: 'Questions', path: PATH, order: 16 });
  }

  @Get()
  async list(
    @CurrentMember() { accountId }: Member,
    @QueryFields() query: Fields,
  ): Promise<PageResult> {
    const before = query.text('before');
    // Task ids rise with time.
    const found = await this.database.orm.manager.find(PublishedQuestion, {
      where: { accountId, ...(isUUID(before) && { id: LessThan(before) }) },
      order: { id: 'DESC' },
      take: QUESTIONS_A_PAGE + 1,
    });
    const shown = found.slice(0, QUESTIONS_A_PAGE);
    return page({ title: 'Questions', body: listView(shown, found.length > shown.length) });
  }

  @Get(':id')
  async show(
    @CurrentMember() { accountId }: Member,
    @Param('id') id: string,
    @QueryFields() query: Fields,
  ): Promise<PageResult> {
    const published = await this.find(accountId, id);
    const pageNumber = /^[1-9]\d{0,3}$/.test(query.text('page')) ? Number(query.text('page')) : 1;
    return page({
      title: published.question.text,
      actions: html`<a class="button plain" href="/console/tasks/${id}">Open its task</a>`,
      body: await this.view(published, pageNumber),
      assets: [PANEL_STYLE.name],
    });
  }

  /** What the page of a live question polls. */
  @Get(':id/live')
  async live(
    @CurrentMember() { accountId }: Member,
    @Param('id') id: string,
    @QueryFields() query: Fields,
  ): Promise<PageResult> {
    const published = await this.find(accountId, id);
    const isSame = !published.results && query.text('seen') === String(published.answered);
    return fragment(isSame ? undefined : await this.view(published, 1));
  }

  private async find(accountId: string, id: string): Promise<PublishedQuestion> {
    const query = this.database.orm.manager.createQueryBuilder(PublishedQuestion, 'published');
    query.addSelect('published.results').where({ accountId, id });
    const published = isUUID(id) && (await query.getOne());
    if (!published) throw new NotFoundException('This account has no such question.');
    return published;
  }

  private async view(published: PublishedQuestion, pageNumber: number): Promise<PageContent> {
    const { results, linkToken } = published;
    if (!results) return liveView(published, this.links.urlOf(linkToken));
    const written = await readReasons(this.database.orm.manager, results, pageNumber);
    return closedView(published, { ...results, ...written }, pageNumber);
  }
}
