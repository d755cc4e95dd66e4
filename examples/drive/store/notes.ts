import { DriveNote, type DriveLink } from './drive.entities.js';
import { Table } from './table.js';
import type { NoteView } from './views.js';

export const MAX_NOTE_LENGTH = 2000;
export const MAX_AUTHOR_LENGTH = 100;

/** What people write on a review page. */
export class Notes extends Table<DriveNote, NoteView> {
  protected readonly entity = DriveNote;
  protected readonly kind = 'note';
  /** A page of the longest notes must fit in one step's result. */
  protected override readonly pageSize = 50;

  async add(review: DriveLink, author: string, text: string): Promise<void> {
    const note = this.newRow({ linkId: review.id, fileId: review.fileId!, author, text });
    await this.space.manager.insert(DriveNote, note);
    await this.emit('drive.noted', note.fileId, { note: this.toView(note) });
  }

  protected toView({ id, fileId, author, text, createdAt }: DriveNote): NoteView {
    return { id, fileId, author, text, createdAt: createdAt.toISOString() };
  }
}

/** Why a note cannot be taken, in words for its writer. */
export function problemWithNote(author: string, text: string): string | undefined {
  if (!text) return 'Write a note first.';
  if (text.length > MAX_NOTE_LENGTH) return `Keep a note to ${MAX_NOTE_LENGTH} characters.`;
  if (author.length > MAX_AUTHOR_LENGTH) return `Keep a name to ${MAX_AUTHOR_LENGTH} characters.`;
  return undefined;
}
