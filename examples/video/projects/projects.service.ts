import { Inject, Injectable } from '@nestjs/common';
import {
  BlobStore,
  Database,
  ERRAND_CONFIG,
  idPattern,
  newId,
  oneLine,
  Refusal,
  type Caller,
  type ErrandConfig,
  type SkillRequest,
} from 'errand-a2a';
import { LessThan, type EntityManager } from 'typeorm';
import { z } from 'zod';
import { isLinkToken, newLinkToken } from '../../shared/link-token.js';
import { Playback } from '../timeline/playback.js';
import { EMPTY_TIMELINE, type Timeline } from '../timeline/timeline.js';
import { Batch, type FullProject, Media, Project, Render } from '../video.entities.js';
import {
  toMediaView,
  type ProjectPageView,
  type ProjectSummaryView,
  type ProjectView,
} from './project.views.js';

export const PROJECT_ID = idPattern('prj');
export const NO_SUCH_PROJECT = 'No such project, or it belongs to someone else.';
export const newProject = z.object({
  name: z.string().overwrite(oneLine).min(1).max(200).optional(),
});
const PAGE_SIZE = 50;

type Owner = Pick<Caller, 'accountId' | 'test'>;

/** An account's projects. Someone else's project is the same as no project. */
@Injectable()
export class Projects {
  readonly pool: EntityManager;

  constructor(
    private readonly database: Database,
    private readonly blobs: BlobStore,
    @Inject(ERRAND_CONFIG) private readonly config: ErrandConfig,
  ) {
    this.pool = database.orm.manager;
  }

  async create(
    { accountId, test }: Owner,
    name = 'Untitled project',
    { id, linkToken } = { id: newId('prj'), linkToken: newLinkToken() },
  ): Promise<Project> {
    const project = { id, accountId, test, name, linkToken, version: 0, timeline: EMPTY_TIMELINE };
    return this.pool.save(Object.assign(new Project(), project));
  }

  async find({ accountId, test }: Owner, id: string, tx?: EntityManager): Promise<Project | null> {
    if (!PROJECT_ID.test(id)) return null;
    const lock = tx && ({ mode: 'for_no_key_update' } as const);
    return (tx ?? this.pool).findOne(Project, { where: { id, accountId, test }, lock });
  }

  /** In a transaction it locks the project. Every change begins so, and so changes take turns. */
  async get(owner: Owner, id: string, tx?: EntityManager): Promise<Project> {
    const project = await this.find(owner, id, tx);
    if (!project) throw new Refusal('NO_SUCH_PROJECT', NO_SUCH_PROJECT, { httpStatus: 404 });
    return project;
  }

  async byLink(token: string): Promise<Project | null> {
    return isLinkToken(token) ? this.pool.findOneBy(Project, { linkToken: token }) : null;
  }

  /** Newest first, without their timelines. */
  async list({ accountId, test }: Owner, after?: string): Promise<ProjectPageView> {
    const rows = await this.pool.find(Project, {
      select: { id: true, name: true, linkToken: true, version: true, createdAt: true },
      where: { accountId, test, ...(after && { id: LessThan(after) }) },
      order: { id: 'DESC' },
      take: PAGE_SIZE + 1,
    });
    const projects = rows.slice(0, PAGE_SIZE).map((project) => this.summary(project));
    return { projects, nextPageToken: rows.length > PAGE_SIZE ? projects.at(-1)?.id : undefined };
  }

  async withMedia(project: Project, manager = this.pool): Promise<FullProject> {
    const where = { projectId: project.id };
    return { ...project, media: await manager.find(Media, { where, order: { position: 'ASC' } }) };
  }

  /** Newest first. */
  batchesOf(where: { projectId: string; taskId?: string }, take?: number): Promise<Batch[]> {
    return this.pool.find(Batch, { where, order: { id: 'DESC' }, take });
  }

  /** A task's project as it is now. Call it inside a step. */
  async ofTask({ caller, contextId }: SkillRequest, tx?: EntityManager): Promise<FullProject> {
    return this.withMedia(await this.get(caller, contextId, tx), tx);
  }

  /** The project must be locked. */
  async revise(manager: EntityManager, project: Project, timeline: Timeline): Promise<void> {
    await manager.update(Project, project.id, { timeline, version: project.version + 1 });
  }

  editorUrl({ linkToken }: Pick<Project, 'linkToken'>): string {
    return `${this.config.publicUrl}/editor/${linkToken}`;
  }

  summary(project: Project): ProjectSummaryView {
    const { id, name, version } = project;
    const createdAt = project.createdAt.toISOString();
    return { id, name, editorUrl: this.editorUrl(project), version, createdAt };
  }

  async view(project: Project): Promise<ProjectView> {
    const { timeline, media } = await this.withMedia(project);
    const seconds = Math.round(new Playback(timeline).duration) / 1000;
    return { ...this.summary(project), seconds, media: media.map(toMediaView), timeline };
  }

  /** Revokes the editor's link by giving the project a new one. */
  async replaceLink(owner: Owner, id: string): Promise<Project> {
    await this.pool.update(Project, (await this.get(owner, id)).id, { linkToken: newLinkToken() });
    return this.get(owner, id);
  }

  remove(owner: Owner, id: string): Promise<void> {
    return this.database.ormTransaction(async (manager) => {
      const { media } = await this.withMedia(await this.get(owner, id, manager), manager);
      const where = { projectId: id };
      const render = await manager.findOne(Render, { where, lock: { mode: 'pessimistic_write' } });
      await manager.delete(Project, id);
      const keys = media.map(({ blobKey }) => blobKey);
      await this.blobs.removeWith(manager, render?.file ? [...keys, render.file.key] : keys);
    });
  }
}
