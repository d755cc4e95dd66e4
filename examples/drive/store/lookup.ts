import { And, ArrayContains, ILike, In, Like } from 'typeorm';
import { formatBytes, oneLine, Refusal } from 'errand-a2a';
import { CANDIDATES, inDoubt, type Candidate } from './doubt.js';
import { DriveFile, type DriveFolder } from './drive.entities.js';
import type { Files } from './files.js';
import type { Folders } from './folders.js';
import type { Links } from './links.js';
import { isId, keyOf, type Naming, notFound, quote, wordsOf } from './names.js';
import { BATCH } from './table.js';
import type { FileView, LinkView } from './views.js';

const EXTENSION = /\.[a-z\d]{1,5}$/i;

/** Enough to tell that there are more than a question lists. */
const A_FEW = { take: CANDIDATES + 1 };

type Thing = DriveFile | DriveFolder;

/** Finds what a name means among files and folders together. It never guesses. */
export class Lookup {
  constructor(
    private readonly naming: Naming,
    private readonly files: Files,
    private readonly folders: Folders,
    private readonly links: Links,
  ) {}

  /** The one file that this id or name means. */
  async oneFile(reference: string): Promise<FileView> {
    const [id] = await this.fileIds(reference, false);
    return this.files.get(id!);
  }

  /** Each file once, in the order asked. */
  async allFiles(references: readonly string[]): Promise<FileView[]> {
    const found = new Map<string, FileView>();
    for (const reference of references) {
      for (const id of await this.fileIds(reference, true)) found.set(id, await this.files.get(id));
    }
    return [...found.values()];
  }

  /** The one open file request with this id or title, or else for the folder of this name. */
  async request(reference: string): Promise<LinkView> {
    const literal = oneLine(reference).replace(/[\\%_]/g, '\\$&');
    const named = isId('link', reference) ? { id: reference } : { title: ILike(literal) };
    let matches = await this.links.all({ ...named, kind: 'request' });
    if (matches.length === 0) {
      const [folder] = await this.folders.rows({ nameKey: keyOf(reference) });
      if (folder) matches = await this.links.all({ folderId: folder.id, kind: 'request' });
    }
    const [link] = this.links.choose(matches, `open file request ${quote(reference)}`, false);
    if (!link) throw notFound(`There is no open file request ${quote(reference)}.`);
    return link;
  }

  /** The folder and the files that have this id, or all of this name. */
  async exactly(reference: string): Promise<Thing[]> {
    const isAnId = isId('file', reference) || isId('folder', reference);
    const where = isAnId ? { id: reference } : { nameKey: keyOf(reference) };
    return [...(await this.folders.rows(where)), ...(await this.files.rows(where, A_FEW))];
  }

  /** These files, as a question lists them. */
  async candidatesFor(ids: readonly string[]): Promise<Candidate[]> {
    return this.describe(await this.files.rows({ id: In(ids) }));
  }

  /** The ids of the files meant. There can be more than one only with `several`. */
  private async fileIds(reference: string, several: boolean): Promise<readonly string[]> {
    const isAnId = isId('file', reference) || isId('folder', reference);
    const chosen = isAnId ? [reference] : this.naming.chosen?.get(keyOf(reference));
    const ids = chosen ?? (await this.search(reference, several));
    const folderId = ids.find((id) => isId('folder', id));
    const folder = folderId && (await this.folders.find(folderId));
    if (folder) throw isAFolder(reference, folder);
    if (several || ids.length === 1) return ids;
    return this.search(reference, false);
  }

  private async search(reference: string, several: boolean): Promise<readonly string[]> {
    const key = keyOf(reference);
    const { written = reference, isFile, recalled } = this.naming.hints?.get(key) ?? {};
    const fits = (thing: Thing): boolean => !isFile || thing instanceof DriveFile;
    const doubt = async (problem: string, things: Thing[], first?: Candidate): Promise<never> => {
      const candidates = [...(first ? [first] : []), ...(await this.describe(things))];
      const allFiles = things.every((thing) => thing instanceof DriveFile);
      throw inDoubt({ key, problem, candidates, several: several && allFiles });
    };
    const ambiguous = `${quote(reference)} could mean more than one thing.`;

    let exact = written === reference ? [] : (await this.exactly(written)).filter(fits);
    if (exact.length === 0) exact = (await this.exactly(reference)).filter(fits);
    if (recalled && several) {
      if (exact.length === 0) return recalled;
      const rivals = exact.filter(({ id }) => !recalled.includes(id));
      const latest = { ids: recalled, name: reference, detail: 'what has just arrived' };
      if (rivals.length > 0) return doubt(ambiguous, rivals, latest);
    }
    if (exact.length > 0) return exact.length === 1 ? [exact[0]!.id] : doubt(ambiguous, exact);

    const partial = (await this.partly(reference)).filter(fits);
    const [match, another] = partial;
    if (!match) throw notFound(`There is no file named like ${quote(reference)}.`);
    if (another) return doubt(ambiguous, partial);
    const lacksOnlyExtension = match instanceof DriveFile && isStemOf(reference, match.name);
    if (lacksOnlyExtension || this.naming.takesPart) return [match.id];
    return doubt(`Nothing is named exactly ${quote(reference)}.`, partial);
  }

  /** What has all of these words in its name. */
  private async partly(reference: string): Promise<Thing[]> {
    const words = wordsOf(reference);
    // Someone who gives an extension means that very name, and not "old contract.pdf".
    if (words.length === 0 || EXTENSION.test(reference)) return [];
    const nameKey = And(...words.map((word) => Like(`%${word}%`)));
    const folders = await this.folders.rows({ nameKey }, { take: BATCH });
    return [
      ...folders.filter(({ name }) => words.every((word) => wordsOf(name).includes(word))),
      ...(await this.files.rows({ words: ArrayContains(words) }, A_FEW)),
    ];
  }

  private async describe(things: readonly Thing[]): Promise<Candidate[]> {
    const id = In(things.flatMap((thing) => (thing instanceof DriveFile && thing.folderId) || []));
    const folders = await this.folders.rows({ id });
    return things.map((thing) => {
      const { id, name } = thing;
      if (!(thing instanceof DriveFile)) return { ids: [id], name, detail: 'a folder' };
      const folder = folders.find(({ id }) => id === thing.folderId);
      const place = folder ? ` in ${quote(folder.name)}` : '';
      const added = `${thing.createdAt.toISOString().slice(0, 16).replace('T', ' ')} UTC`;
      return { ids: [id], name, detail: `a file of ${formatBytes(thing.size)}${place}, ${added}` };
    });
  }
}

/** Refuses a folder where files were expected. The rules then act on the folder in the metadata. */
function isAFolder(reference: string, { id, name }: Thing): Refusal {
  const message = `${quote(name)} is a folder (${id}). Act on the folder, or name files in it.`;
  const metadata = { reference, folderId: id };
  return new Refusal('IS_A_FOLDER', message, { httpStatus: 409, metadata });
}

function isStemOf(reference: string, name: string): boolean {
  return wordsOf(name.replace(EXTENSION, '')).join() === wordsOf(reference).join();
}
