import { randomUUID } from 'node:crypto';
import { Injectable, Logger, type OnModuleDestroy } from '@nestjs/common';
import { BlobStore, Clock, Database, describeError, Refusal, type StoredBlob } from 'errand-a2a';
import { Ffmpeg, type Workshop } from '../ffmpeg/ffmpeg.js';
import { Projects } from '../projects/projects.service.js';
import { type Project, Render } from '../video.entities.js';
import { renderTimeline } from './render-timeline.js';

/** A render that nobody has touched for this long has lost its replica, or may be tried again. */
const CLAIM_MS = 30_000;

/** Gives no row if this version is rendered, is being rendered, or has only just failed. */
const TAKE_CLAIM = `
  INSERT INTO video.renders AS r (project_id, version, claim, touched_at) VALUES ($1, $2, $3, $4)
  ON CONFLICT (project_id) DO UPDATE SET version = $2, claim = $3, touched_at = $4, failure = NULL
  WHERE r.version < $2
    OR (r.version = $2 AND r.touched_at < $5 AND (r.file->>'version')::int IS DISTINCT FROM $2)
  RETURNING claim`;

/** One replica's right to render a project. It is also the condition of every write that follows. */
type Claim = Pick<Render, 'projectId' | 'claim'>;

/** Where the MP4 of a project's present timeline stands. */
export type RenderState =
  | { readonly state: 'empty' | 'rendering' | 'ready' }
  | { readonly state: 'failed'; readonly reason: string };

/**
 * Renders a project in the background when someone first wants to see it. A render needs no queue
 * that outlives its replica: whoever still waits for it asks again, and so starts it again.
 */
@Injectable()
export class Renders implements OnModuleDestroy {
  private readonly logger = new Logger(Renders.name);
  private readonly running = new Map<AbortController, Promise<void>>();

  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
    private readonly projects: Projects,
    private readonly blobs: BlobStore,
    private readonly ffmpeg: Ffmpeg,
  ) {}

  /** Its file is the newest that is finished, which may be of an earlier version. */
  find({ id }: Project): Promise<Render | null> {
    return this.database.orm.manager.findOneBy(Render, { projectId: id });
  }

  /** Answers at once, and starts the render if it is needed. */
  async request(project: Project): Promise<RenderState> {
    const { id: projectId, version, timeline } = project;
    if (timeline.clips.length === 0) return { state: 'empty' };
    const render = await this.find(project);
    if (render?.file?.version === version) return { state: 'ready' };

    const now = this.clock.now();
    const claim = randomUUID();
    const values = [projectId, version, claim, new Date(now), new Date(now - CLAIM_MS)];
    const [taken] = await this.database.orm.query<unknown[]>(TAKE_CLAIM, values);
    if (taken) {
      this.start(project, { projectId, claim });
    } else if (render?.version === version && render.failure) {
      return { state: 'failed', reason: render.failure };
    }
    return { state: 'rendering' };
  }

  async onModuleDestroy(): Promise<void> {
    this.running.forEach((_done, stop) => stop.abort());
    await Promise.all(this.running.values());
  }

  private start(project: Project, claim: Claim): void {
    const stop = new AbortController();
    const log = (error: unknown): void => this.logger.error(describeError(error));
    const heartbeat = setInterval(() => {
      this.touch(claim).then((holds) => holds || stop.abort(), log);
    }, CLAIM_MS / 6);
    const make = async (workshop: Workshop): Promise<StoredBlob> =>
      renderTimeline(workshop, this.blobs, await this.projects.withMedia(project));
    const done = this.ffmpeg
      .run('render', make, stop.signal)
      .then(
        (blob) => this.finish(claim, { ...blob, version: project.version }),
        (error) => this.fail(claim, error, stop.signal),
      )
      .catch(log)
      .finally(() => {
        clearInterval(heartbeat);
        this.running.delete(stop);
      });
    this.running.set(stop, done);
  }

  /** Removes the file that is no longer needed: the one before, or this one if the claim was lost. */
  private finish(claim: Claim, file: Render['file']): Promise<void> {
    return this.database.ormTransaction(async (manager) => {
      const lock = { mode: 'pessimistic_write' } as const;
      const render = await manager.findOne(Render, { where: claim, lock });
      await manager.update(Render, claim, { file });
      const spare = render ? render.file : file;
      if (spare) await this.blobs.removeWith(manager, [spare.key]);
    });
  }

  private async fail(claim: Claim, error: unknown, stopped: AbortSignal): Promise<void> {
    // A claim that is long out of date lets another replica take over at once.
    if (stopped.aborted) return void (await this.touch(claim, { touchedAt: new Date(0) }));
    const known = error instanceof Refusal;
    const failure = known ? error.message : "The cause is in the server's log.";
    await this.touch(claim, { failure });
    throw (known && error.cause) || error;
  }

  /** Renews the claim, with any changes. Gives whether it still holds. */
  private async touch(claim: Claim, changes: Partial<Render> = {}): Promise<boolean> {
    const renewed = { touchedAt: new Date(this.clock.now()), ...changes };
    return (await this.database.orm.manager.update(Render, claim, renewed)).affected === 1;
  }
}
