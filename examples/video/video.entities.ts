import type { StoredBlob } from 'errand-a2a';
import { Column, CreateDateColumn, Entity, PrimaryColumn, PrimaryGeneratedColumn } from 'typeorm';
import type { Cue, Timeline } from './timeline/timeline.js';

@Entity({ schema: 'video', name: 'projects' })
export class Project {
  @PrimaryColumn('text') id!: string;
  @Column('text', { name: 'account_id' }) accountId!: string;
  /** Test keys and live keys never see each other's projects. */
  @Column('boolean') test!: boolean;
  @Column('text') name!: string;
  /** The secret in the editor's link. */
  @Column('text', { name: 'link_token' }) linkToken!: string;
  /** Rises with each change of the timeline. Renders are cached by it. */
  @Column('integer') version!: number;
  @Column('json') timeline!: Timeline;
  @CreateDateColumn({ name: 'created_at', type: 'timestamptz' }) createdAt!: Date;
}

/** A recording's picture as a player shows it: turned upright, with square pixels. */
export interface Picture {
  /** The index of its stream in the file. */
  readonly stream: number;
  readonly width: number;
  readonly height: number;
  readonly frameRate: number;
}

/** An uploaded file. A recording is one with video or audio. */
@Entity({ schema: 'video', name: 'media' })
export class Media {
  @PrimaryColumn('text') id!: string;
  @Column('text', { name: 'project_id' }) projectId!: string;
  /** Its place in the project's order of uploads. */
  @Column('integer') position!: number;
  @Column('text') name!: string;
  @Column('text') kind!: 'video' | 'audio' | 'subtitles';
  @Column('text', { name: 'blob_key' }) blobKey!: string;
  /** In milliseconds. */
  @Column('integer') duration!: number;
  @Column('boolean', { name: 'has_sound' }) hasSound!: boolean;
  @Column('json', { nullable: true }) picture!: Picture | null;
  /** A subtitle file's cues, or a recording's transcript. */
  @Column('json', { nullable: true }) cues!: readonly Cue[] | null;
}

/** What a command is applied to. The uploads are oldest first. */
export type Footage = { readonly timeline: Timeline; readonly media: readonly Media[] };

/** A project, with its uploads. */
export type FullProject = Project & Footage;

/** What a file turns out to hold. */
export type Contents = Pick<Media, 'kind' | 'duration' | 'hasSound' | 'picture' | 'cues'>;

/** What came of one command. */
export interface CommandOutcome {
  readonly command: string;
  readonly applied: boolean;
  /** What was done, or why it was not, as a sentence. */
  readonly note: string;
}

/** The record of a batch that changed a project. It commits with the change. */
@Entity({ schema: 'video', name: 'batches' })
export class Batch {
  @PrimaryGeneratedColumn('identity', { type: 'bigint' }) id!: string;
  @Column('text', { name: 'project_id' }) projectId!: string;
  @Column('uuid', { name: 'task_id' }) taskId!: string;
  @Column('json') outcomes!: CommandOutcome[];
  @CreateDateColumn({ name: 'created_at', type: 'timestamptz' }) createdAt!: Date;

  /** The timeline and the number of uploads before it, for as long as it can be undone. */
  @Column('json', { nullable: true, select: false })
  before!: { timeline: Timeline; uploads: number } | null;
}

/** A project's latest render, finished or not. */
@Entity({ schema: 'video', name: 'renders' })
export class Render {
  @PrimaryColumn('text', { name: 'project_id' }) projectId!: string;
  /** The version of the timeline that was last asked for. */
  @Column('integer') version!: number;
  /** Names the one attempt that may finish it. */
  @Column('uuid') claim!: string;
  @Column('timestamptz', { name: 'touched_at' }) touchedAt!: Date;
  @Column('text', { nullable: true }) failure!: string | null;
  /** The MP4 stays until a newer one is finished, so that a mere edit cuts off nobody's playback. */
  @Column('json', { nullable: true }) file!: (StoredBlob & { version: number }) | null;
}
