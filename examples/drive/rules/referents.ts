import { Refusal } from 'errand-a2a';
import { In } from 'typeorm';
import type { Assignment } from '../agent/assignment.js';
import type { Things } from '../agent/waiting.js';
import { type Candidate, CANDIDATES } from '../store/doubt.js';
import { type Drive, READ, WRITE } from '../store/drives.js';
import { toCandidate } from '../store/links.js';
import { idsOf, keyOf, notFound, quote, wordsOf } from '../store/names.js';
import { BATCH } from '../store/table.js';
import { isJustMade, RENDITION, type FolderPhrase, type Target } from './command.js';

const CALLED_A_FILE = /^\w+ file /i;

/** Works out what a request's words refer to. Where that is open to doubt, it asks. */
export class Referents {
  constructor(protected readonly assignment: Assignment) {}

  folder({ name }: FolderPhrase): string {
    return name ?? this.assignment.subject.folder ?? unclear('folder');
  }

  /** The folder, if the target is one as a whole and not some files. */
  wholeFolder(target: Target): string | undefined {
    if (target.is === 'folder') return this.folder(target.folder);
    const { folder, files = [] } = this.assignment.subject;
    return files.length === 0 && target.is === 'pronoun' && !target.plural ? folder : undefined;
  }

  /** Ids or names, for an action to resolve. */
  async files(target: Target): Promise<string[]> {
    const { subject, hints } = this.assignment;
    if (target.is === 'pronoun') return this.lastSpokenOf('file', target.plural);
    if (target.is === 'names') {
      const known = target.names.map((name) => this.recall(name));
      for (const [index, name] of target.names.entries()) {
        const written = target.written?.[index] ?? name;
        const isFile = written !== name && CALLED_A_FILE.test(written);
        hints.set(keyOf(name), { written, isFile, recalled: known[index] });
      }
      if (known.includes(undefined)) subject.delivery = undefined;
      return [...target.names];
    }
    subject.delivery = undefined;
    return this.contents(this.folder(target.folder));
  }

  /** The same, for work that takes one file at a time. */
  async eachFile(target: Target): Promise<string[]> {
    const references = await this.files(target);
    return references.flatMap((name) => this.assignment.hints.get(keyOf(name))?.recalled ?? name);
  }

  async things(target: Target): Promise<Things> {
    const folder = this.wholeFolder(target);
    return folder ? { folder } : { files: await this.files(target) };
  }

  /** Ids of renditions, or of their originals. */
  async images(target: Target): Promise<string[]> {
    return (isJustMade(target) && this.assignment.subject.renditions) || this.eachFile(target);
  }

  /** What a pronoun means among the files or the links that were last spoken of. */
  protected async lastSpokenOf(noun: 'file' | 'link', plural: boolean): Promise<string[]> {
    const ids = this.assignment.subject[`${noun}s`] ?? [];
    if (ids.length === 0) return unclear(noun);
    const { assignment } = this;
    if (ids.length === 1 || plural || assignment.subject.delivery) return ids;
    const listed = ids.slice(0, CANDIDATES);
    const scope = assignment.needsFullNames || noun === 'link' ? WRITE : READ;
    const describe = async ({ lookup, links }: Drive): Promise<Candidate[]> =>
      noun === 'file'
        ? lookup.candidatesFor(listed)
        : (await links.all({ id: In(listed) })).map(toCandidate);
    const candidates = await assignment.step('list the choices', scope, describe);
    if (candidates.length === 0) return unclear(noun);
    const problem = `That could be any of ${ids.length} ${noun}s.`;
    const several = ids.length <= CANDIDATES;
    return assignment.clarify({ key: noun, problem, candidates, several }, scope);
  }

  /** Files that the conversation knows under a name that is not their own. */
  private recall(name: string): string[] | undefined {
    const { files, renditions, request, delivery } = this.assignment.subject;
    if (renditions && RENDITION.test(name)) return files;
    const title = wordsOf(request?.title ?? '');
    const words = wordsOf(name);
    return words.length > 0 && words.every((word) => title.includes(word)) ? delivery : undefined;
  }

  private contents(reference: string): Promise<string[]> {
    return this.assignment.step('look in the folder', READ, async ({ folders, files }) => {
      const { id, name } = await folders.get(reference);
      const { items, nextPageToken } = await files.list({ folderId: id });
      if (nextPageToken) throw tooMany('files');
      if (items.length === 0) throw notFound(`The folder ${quote(name)} has no files.`);
      return idsOf(items);
    });
  }
}

export function unclear(noun: string): never {
  const how = noun === 'link' ? 'Give its address, or name what it is for.' : 'Please name it.';
  const message = `I cannot tell which ${noun} you mean. ${how}`;
  throw new Refusal('AMBIGUOUS', message, { metadata: { unnamed: noun } });
}

export function tooMany(things: string): Refusal {
  return new Refusal('TOO_MANY', `That is more than the ${BATCH} ${things} that I take at once.`);
}
