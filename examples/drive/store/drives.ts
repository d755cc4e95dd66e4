import { Inject, Injectable } from '@nestjs/common';
import { BlobStore, Clock, Database, ERRAND_CONFIG, Jobs, TaskEvents } from 'errand-a2a';
import type { ErrandConfig } from 'errand-a2a';
import type { EntityManager } from 'typeorm';
import { Files } from './files.js';
import { Folders } from './folders.js';
import { Links } from './links.js';
import { Lookup } from './lookup.js';
import type { Naming } from './names.js';
import { Notes } from './notes.js';
import { Renditions } from './renditions.js';
import type { Owner, Space } from './table.js';

export const READ = 'files:read';

/** Also needed to see links: whoever knows one can upload or leave notes through it. */
export const WRITE = 'files:write';

/** One owner's drive, for the length of one transaction. Nothing else can be reached through it. */
export class Drive {
  constructor(
    space: Space,
    readonly files = new Files(space),
    readonly folders = new Folders(space),
    readonly links = new Links(space),
    readonly notes = new Notes(space),
    readonly renditions = new Renditions(space),
    readonly lookup = new Lookup(space.naming, files, folders, links),
  ) {}
}

/** The way into a drive for routes, pages, tools and workers. */
@Injectable()
export class Drives {
  constructor(
    private readonly database: Database,
    @Inject(ERRAND_CONFIG) private readonly config: ErrandConfig,
    private readonly events: TaskEvents,
    private readonly jobs: Jobs,
    private readonly blobs: BlobStore,
    private readonly clock: Clock,
  ) {}

  /** Runs `work` in a transaction of its own. */
  open<T>(owner: Owner, work: (drive: Drive) => Promise<T>, naming?: Naming): Promise<T> {
    return this.database.ormTransaction((manager) => work(this.within(manager, owner, naming)));
  }

  /** The drive inside a transaction that is under way, such as a task's. */
  within(manager: EntityManager, { accountId, test }: Owner, naming: Naming = {}): Drive {
    const { config, events, jobs, blobs, clock } = this;
    const owner = { accountId, test };
    return new Drive({ manager, owner, naming, config, events, jobs, blobs, clock });
  }
}
