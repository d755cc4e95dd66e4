import type { Phrase } from '../../shared/reading/phrase.js';
import type { Action } from '../../shared/reading/understand.js';
import type { LinkKind, Shape } from '../store/drive.entities.js';
import { isJustMade, type FolderPhrase, type Target } from './command.js';
import { AND, folderIn, isPlain, newName, wanted } from './names.js';
import { people, targetIn } from './targets.js';
import { KIND, VERB } from './vocabulary.js';

/** What the slots of a wording held. */
export interface Found {
  readonly target?: Target;
  readonly folder?: FolderPhrase;
  /** The folder that files are moved out of. */
  readonly source?: FolderPhrase;
  readonly names?: string[];
  readonly title?: string;
  /** The title of an upload link that exists already. */
  readonly request?: string;
  readonly recipient?: string;
  readonly shape?: Shape;
  readonly link?: { kind?: LinkKind; single: boolean; all: boolean };
  readonly same?: 'it' | 'one';
}

type Box = [width?: number, height?: number];

/** These say what a folder is to be like, and so are no name for it. */
const UNFIT = 'empty|public|private|shared|secret|hidden|new';
const FILES = `#File|#Quoted|it|them|everything|${KIND}|thumbnail|preview`;
const SIDES = { thumbnail: 320, preview: 1280, rendition: 1280 };
const KINDS = { share: 'share', review: 'review|feedback', request: 'upload|request' };
const FORMATS = { jpeg: 'jpg|jpeg|jpgs|jpegs', png: 'png|pngs', webp: 'webp|webps', avif: 'avif' };

/** How each slot of the wordings is read. */
export const SLOTS: Record<string, Action<Found>> = {
  target: field('target', targetIn),
  within: field('target', contentsOf),
  file: field('target', (words) => words.has('#File|#Quoted') && targetIn(words)),
  // "Add Tom to the Launch folder" is about access, and "add subtitles to it" about editing.
  added: field('target', (words) => words.has(FILES) && targetIn(words)),
  lone: field('target', (words) => words.is('#File|#Quoted') && targetIn(words)),
  made: field('target', madeImage),
  names: field('names', folderNames),
  shortNames: field('names', (words) => isPlain(words) && folderNames(words)),
  title: wanted,
  // "Gather my photos in Holiday" and "get a.png from Inbox" speak of files that are there already.
  theirs: (words) => !words.starts('my|our, the files') && wanted(words),
  unnamed: (words) => !words.has('#File') && wanted(words),
  request: field('request', (words) => wanted(words)?.title),
  same: field('same', (words) => words.choose({ it: 'it|they|them', one: 'the? first|next? one' })),
  folder: field('folder', folderIn),
  namedFolder: field('folder', (words) => isNamedFolder(words) && folderIn(words)),
  there: (words) => words.only('there|inside|its') && { folder: {} },
  source: field('source', folderIn),
  shape: field('shape', shapeIn),
  width: field('shape', (words) => ({ width: words.value('#Number px|pixel?') })),
  height: field('shape', (words) => ({ height: words.value('#Number px|pixel?') })),
  link: field('link', linkIn),
  recipient: (words) => (words.only('me|us') ? {} : field('recipient', people)(words)),
  sender: field('recipient', (words) => people(words, true)),
  // A wait ends at the first person, so it can be for "Bob or Ana", but not for "Bob and Ana".
  someone: (words) => !words.has('and|&|everyone|everybody|each') && !!people(words, true) && {},
};

function field<Key extends keyof Found>(key: Key, read: Action<Found[Key]>): Action<Found> {
  return (words) => {
    const value = read(words);
    return value ? { [key]: value } : undefined;
  };
}

function contentsOf(words: Phrase): Target | undefined {
  const folder = folderIn(words);
  return folder && { is: 'contents', folder };
}

function madeImage(words: Phrase): Target | undefined {
  const target = targetIn(words);
  return target && isJustMade(target) ? target : undefined;
}

function isNamedFolder(words: Phrase): boolean {
  return words.has('folder|#Capital|#Quoted') && !words.has('i|files|on|of') && !words.starts(VERB);
}

function folderNames(words: Phrase): string[] | undefined {
  if (words.has('for the|my|our') || words.starts('a|an|some|two|three|on|of|from')) return;
  const items = words.items(AND);
  const names = items.flatMap((name) => newName(name, name.is('#Capital') ? 'new' : UNFIT) ?? []);
  return names.length === items.length ? names : undefined;
}

function shapeIn(words: Phrase): Shape | undefined {
  const isFolder = /\b(?:in|into|to) (?:Thumb|Preview)/.test(words.text);
  if (isFolder || words.starts('image|file|version|copy')) return undefined;
  const kind = words.choose({
    thumbnail: 'thumbnail|thumb|thumbnail-size|thumbnail-sized',
    preview: 'preview|preview-size|preview-sized',
    rendition: 'rendition',
  });
  const side = words.value('#Number -? px|pixel, to|at #Number px|pixel?') ?? (kind && SIDES[kind]);
  const [width, tall] = words.value<Box>('#Size') ?? [side, side];
  // In "800 wide and 600 tall", the second size has the height alone.
  const isHalf = tall === undefined && words.values<Box>('#Size').some(([wide]) => !wide);
  const height = isHalf ? words.value<Box>('#Size')?.[1] : tall;
  const format = words.choose(FORMATS);
  words.drop(`a|an|some|new|small|smaller|little|quick|with|and|within|down|to|at|as|into|in|be|-,
    format|file|image|version|copy|resize|size|#Comma|(|)|max|maximum|about|around|box|that,
    so that? it|they, fit within|inside?, no more than, at most, up to,
    keep|maintain|preserve the|its? [aspect ratio, proportions]`);
  return (width ?? height ?? format) ? { width, height, format } : undefined;
}

function linkIn(words: Phrase): Found['link'] {
  const all = words.has('all|every|any');
  const single = !words.has('links|urls|requests|reviews|every|any');
  const noun = words.only(`all|every|any? of? the|that|this|those|its|their|my|our?
    old|existing|current|open|active|live? share|sharing|review|feedback|upload|public|download?
    link|url, the|its review|upload page|form, the review, all|the file|upload? request link?`);
  return noun && { kind: noun.choose(KINDS), single, all };
}
