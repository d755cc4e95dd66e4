import type { BlobStore, Caller, Clock, ErrandConfig, Jobs, TaskEvents } from 'errand-a2a';
import { newId } from 'errand-a2a';
import { type DeepPartial, type EntityManager, type FindOptionsWhere, In, LessThan } from 'typeorm';
import type { DriveEvents, EventType } from './drive-events.js';
import type { OwnedRow } from './drive.entities.js';
import { isId, type Naming, notFound, quote } from './names.js';
import type { Page } from './views.js';

/** The most rows in a page, and the most files that one action takes. */
export const BATCH = 100;

/** Whose drive it is. */
export type Owner = Pick<Caller, 'accountId' | 'test'>;

/** One owner's transaction. Events and jobs commit together with the rows that they are about. */
export interface Space {
  readonly manager: EntityManager;
  readonly owner: Owner;
  readonly naming: Naming;
  readonly events: TaskEvents;
  readonly jobs: Jobs;
  readonly blobs: BlobStore;
  readonly clock: Clock;
  readonly config: ErrandConfig;
}

/** With `lock`, the rows cannot change or go until the transaction ends. */
type Reading = { take?: number; lock?: boolean };

/** One owner's rows of one table, and what callers see of them. Every query adds the owner here. */
export abstract class Table<Row extends OwnedRow, View> {
  protected abstract readonly entity: new () => Row;
  /** What its ids begin with, and what a refusal calls a row. */
  protected abstract readonly kind: string;
  protected readonly pageSize: number = BATCH;

  constructor(protected readonly space: Space) {}

  protected abstract toView(row: Row): View;

  /** How to find a row by a reference that is not an id, if the table allows that. */
  protected named?(reference: string): FindOptionsWhere<Row> | undefined;

  /** Newest first. */
  rows(where: FindOptionsWhere<Row>, { take, lock }: Reading = {}): Promise<Row[]> {
    const query = this.space.manager.createQueryBuilder(this.entity, 'row');
    query.where({ ...where, ...this.space.owner });
    if (lock) query.setLock('for_no_key_update');
    return query.orderBy('row.id', 'DESC').limit(take).getMany();
  }

  async find(reference: string, reading?: Reading): Promise<Row | undefined> {
    const where = isId(this.kind, reference) ? { id: reference } : this.named?.(reference);
    return where && (await this.rows(where as FindOptionsWhere<Row>, reading))[0];
  }

  /** The row itself, with what no caller is ever shown, such as the key of a file's bytes. */
  async stored(reference: string, reading?: Reading): Promise<Row> {
    const row = await this.find(reference, reading);
    if (!row) throw notFound(`There is no ${this.kind} ${quote(reference)}.`);
    return row;
  }

  async get(reference: string, reading?: Reading): Promise<View> {
    return this.toView(await this.stored(reference, reading));
  }

  async list(where: FindOptionsWhere<Row>, pageToken?: string): Promise<Page<View>> {
    const size = this.pageSize;
    const older = pageToken ? { ...where, id: LessThan(pageToken) } : where;
    const rows = await this.rows(older, { take: size + 1 });
    const items = rows.slice(0, size).map((row) => this.toView(row));
    return { items, nextPageToken: rows.length > size ? rows[size - 1]!.id : '' };
  }

  /** How many rows have each of these values in a column. */
  async countBy(column: keyof Row & string, values: string[]): Promise<Map<string, number>> {
    const query = this.space.manager.createQueryBuilder(this.entity, 'row');
    query.select(`row.${column}`, 'value').addSelect('count(*)::int', 'count');
    query.where({ [column]: In(values), ...this.space.owner }).groupBy('value');
    const rows = await query.getRawMany<{ value: string; count: number }>();
    return new Map(rows.map(({ value, count }) => [value, count]));
  }

  protected now(): Date {
    return new Date(this.space.clock.now());
  }

  /** A row that is yet to be inserted. What `fields` leaves out has the entity's default. */
  protected newRow(fields: Partial<Row>): Row {
    const owned = { id: newId(this.kind), ...this.space.owner, createdAt: this.now() };
    return this.space.manager.create(this.entity, { ...fields, ...owned } as DeepPartial<Row>);
  }

  protected emit<T extends EventType>(type: T, key: string, data: DriveEvents[T]): Promise<object> {
    const { events, owner, manager } = this.space;
    return events.emit({ ...owner, type, key, payload: data }, manager);
  }
}
