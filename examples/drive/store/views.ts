import type { Type } from '@nestjs/common';
import { ApiProperty, ApiSchema } from '@nestjs/swagger';
import {
  LINK_KINDS,
  RENDITION_STATES,
  type LinkKind,
  type RenditionState,
} from './drive.entities.js';

const TEXT_OR_NULL = { type: String, nullable: true };
const NUMBER_OR_NULL = { type: Number, nullable: true };

/** Views are plain JSON, so that routes, MCP tools and a task's journal can all hold them. */
abstract class View {
  @ApiProperty() id!: string;
  @ApiProperty({ format: 'date-time' }) createdAt!: string;
}

@ApiSchema({ name: 'DriveFolder' })
export class FolderView extends View {
  @ApiProperty({ example: 'Launch' }) name!: string;
}

@ApiSchema({ name: 'DriveFile' })
export class FileView extends View {
  @ApiProperty({ example: 'hero.png' }) name!: string;
  @ApiProperty({ example: 'image/png' }) mediaType!: string;
  @ApiProperty({ description: 'In bytes.' }) size!: number;
  @ApiProperty(TEXT_OR_NULL) folderId!: string | null;
}

@ApiSchema({ name: 'DriveLink' })
export class LinkView extends View {
  @ApiProperty({ enum: LINK_KINDS }) kind!: LinkKind;
  @ApiProperty({ description: 'Whoever has it can use it.' }) url!: string;
  @ApiProperty({ description: 'What it shows or asks for.' }) title!: string;
  @ApiProperty(TEXT_OR_NULL) fileId!: string | null;
  @ApiProperty(TEXT_OR_NULL) folderId!: string | null;
  @ApiProperty({ description: 'How often its page was opened.' }) opens!: number;
  @ApiProperty(TEXT_OR_NULL) lastOpenedAt!: string | null;
  @ApiProperty() revoked!: boolean;
}

const WAYS = ['own', 'folder', 'copy', 'contents', 'uploads'] as const;

@ApiSchema({ name: 'DriveExposure' })
export class ExposureView {
  @ApiProperty({ description: 'The file or folder that can be reached.' }) id!: string;
  @ApiProperty() name!: string;

  @ApiProperty({
    enum: WAYS,
    description:
      'Whether the link is its own, shows its folder, a resized copy of it or a file in it, ' +
      'or only takes uploads into it.',
  })
  through!: (typeof WAYS)[number];

  @ApiProperty() link!: LinkView;
}

@ApiSchema({ name: 'RevokedDriveLink' })
export class RevokedLinkView extends LinkView {
  @ApiProperty({ type: [ExposureView], description: 'What still leads to its file or folder.' })
  stillOpen!: ExposureView[];
}

@ApiSchema({ name: 'DriveNote' })
export class NoteView extends View {
  @ApiProperty() fileId!: string;
  @ApiProperty({ description: 'As its writer typed it. Nobody checks it.' }) author!: string;
  @ApiProperty() text!: string;
}

@ApiSchema({ name: 'DriveRendition' })
export class RenditionView extends View {
  @ApiProperty() sourceId!: string;
  @ApiProperty() sourceName!: string;
  @ApiProperty({ enum: RENDITION_STATES }) state!: RenditionState;
  @ApiProperty({ type: FileView, nullable: true }) file!: FileView | null;
  @ApiProperty(NUMBER_OR_NULL) width!: number | null;
  @ApiProperty(NUMBER_OR_NULL) height!: number | null;
  @ApiProperty({ ...TEXT_OR_NULL, description: 'Why it failed.' }) error!: string | null;
}

/** Part of a list, newest first. */
export interface Page<Item> {
  readonly items: Item[];
  /** Empty on the last page. */
  readonly nextPageToken: string;
}

/** Describes such a page to Swagger. */
export function pageOf(item: Type): Type {
  @ApiSchema({ name: `Drive${item.name.replace('View', 'Page')}` })
  class Page {
    @ApiProperty({ type: [item], description: 'Newest first.' }) items!: unknown[];
    @ApiProperty({ description: 'Empty on the last page.' }) nextPageToken!: string;
  }
  return Page;
}
