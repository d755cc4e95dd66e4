import type { Phrase } from '../../shared/reading/phrase.js';
import type { Action } from '../../shared/reading/understand.js';
import type { LinkKind, Shape } from '../store/drive.entities.js';
import { isJustMade, type FolderPhrase, type Target } from './command.js';
import { folderIn, newName, wanted } from './names.js';
import { inFolder, people, targetIn } from './targets.js';
import { AND, KIND, VERB } from './vocabulary.js';

/** What the slots of a wording held. */
export interface Found {
  readonly target?: Target;
  readonly folder?: FolderPhrase;
  readonly names?: string[];
  readonly title?: string;
  /** The title of an upload link that exists already. */
  readonly request?: string;
  readonly recipient?: string;
  readonly shape?: Shape;
  readonly link?: { kind?: LinkKind; single: boolean; all: boolean };
  readonly same?: boolean;
}

const IMAGES = { thumbnail: 'thumbnail|thumb', preview: 'preview|preview-size|rendition' };
const SIDE = '#Number -? px|pixel, to #Number px|pixel?';
const SIDES = { thumbnail: 320, preview: 1280 };
const KINDS = { share: 'share', review: 'review|feedback', request: 'upload|request' };
const FORMATS = { jpeg: 'jpg|jpeg|jpgs|jpegs', png: 'png|pngs', webp: 'webp|webps', avif: 'avif' };
/** A wait ends at the first person, so it can be for "Bob or Ana", but not for "Bob and Ana". */
const SEVERAL = 'and|&|everyone|everybody|each|whole|entire|another|second|last|else';
/** These say what a folder is to be like, and so are no name for it. */
const UNFIT = 'empty|public|private|shared|secret|hidden|new';
const NO_NAME = /(?:^| )(?:the|my|our) |^(?:an?|some|two|three|on|of|from) /;

/** How each slot of the wordings is read. */
export const SLOTS: Record<string, Action<Found>> = {
  target: field('target', targetIn),
  within: field('target', (words) => inFolder(words, 'contents')),
  // "Add Tom to the Launch folder" is about access, and "add subtitles to it" about editing.
  file: field('target', (words) => words.has(`#File|#Quoted|it|them|${KIND}`) && targetIn(words)),
  lone: field('target', (words) => words.is('#File|#Quoted') && targetIn(words)),
  made: field('target', (words) => !words.is('the upload') && [targetIn(words)].find(isJustMade)),
  names: field('names', folderNames),
  // In "a copy of the Launch folder", not all the words before "folder" are its name.
  shortNames: field('names', (words) => !words.has('#Preposition|of') && folderNames(words)),
  title: wanted,
  // "Gather my photos in Holiday" and "get a.png from Inbox" speak of files that are there already.
  theirs: (words) => !words.starts('my|our, the files') && wanted(words),
  unnamed: (words) => !words.starts('my|our') && !words.has('#File') && wanted(words),
  request: field('request', (words) => wanted(words)?.title),
  same: (words) => words.only('it|they|them, the? first|next? one') && { same: true },
  folder: field('folder', folderIn),
  namedFolder: field('folder', namedFolder),
  there: (words) => words.only('there|inside|its') && { folder: {} },
  shape: field('shape', shapeIn),
  link: field('link', linkIn),
  recipient: (words) => (words.only('me|us') ? {} : field('recipient', people)(words)),
  sender: field('recipient', (words) => people(words, true)),
  someone: (words) => !words.has(SEVERAL) && !!people(words, true) && {},
};

function field<Key extends keyof Found>(key: Key, read: Action<Found[Key]>): Action<Found> {
  return (words) => {
    const value = read(words);
    return value ? { [key]: value } : undefined;
  };
}

function namedFolder(words: Phrase): FolderPhrase | undefined {
  if (words.has('i|file|on|of|for') || words.starts(VERB)) return undefined;
  return words.has('folder|#Capital|#Quoted') ? folderIn(words) : undefined;
}

function folderNames(words: Phrase): string[] | undefined {
  if (words.has('#File') || NO_NAME.test(words.text)) return undefined;
  const items = words.items(AND);
  const names = items.flatMap((name) => newName(name, name.is('#Capital') ? 'new' : UNFIT) ?? []);
  return names.length === items.length ? names : undefined;
}

function shapeIn(words: Phrase): Shape | undefined {
  // "Into Thumbnails" is a folder, and "200px smaller" no size.
  if (/ (?:in|into|to) (?:Thumb|Preview)|(?:px|pixels) smaller/.test(` ${words.text}`)) return;
  if (words.starts('image|file|copy')) return undefined;
  const kind = words.choose(IMAGES);
  const side = words.value(kind ? `${SIDE}, at #Number px?` : SIDE) ?? (kind && SIDES[kind]);
  const [width, height] = words.value<(number | undefined)[]>('#Size') ?? [side, side];
  const format = words.choose(FORMATS);
  if (width ?? height) words.drop('small|smaller');
  words.drop(`a|an|some|new|quick|with|and|within|down|to|at|as|into|in|be|-|file,
    format|image|version|copy|resize|size|#Comma|(|)|max|box, so that? it, fit within?, at most`);
  return (width ?? height ?? format) ? { width, height, format } : undefined;
}

function linkIn(words: Phrase): Found['link'] {
  const [all, single] = [words.has('all|every|any'), !words.has('links|urls|requests|every|any')];
  const noun = words.only(`all|every|any? of? the|that|this|those|its|their|my|our?
    old|existing|current|open|active? share|sharing|review|feedback|upload|public|download?
    link|url, the|its review|upload page|form, the review, all|the file|upload? request link?`);
  // The drive cannot tell which of a file's links are the old ones.
  if (!noun || (noun.has('old') && !single)) return undefined;
  return { kind: noun.choose(KINDS), single, all };
}
