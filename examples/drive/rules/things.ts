import type { Thing } from '../../shared/reading/clauses.js';
import type { Action } from '../../shared/reading/understand.js';
import type { Phrase } from '../../shared/reading/phrase.js';
import type { Terms } from '../../shared/reading/terms.js';
import type { Shape } from '../store/drive.entities.js';
import { isJustMade, type FolderPhrase, type Target } from './command.js';

// Each reader here takes its words only if they are what it hoped for. Words that it leaves are
// unaccounted for, so the request is then not carried out.

/** Verbs that begin an instruction, whether or not the drive can follow it. */
export const VERB = `make|create|share|move|put|list|show|revoke|resize|convert|tell|let|notify|send,
  email|e-mail|delete|remove|rename|zip|print|forward|give|get|ask|wait|ping|alert|unshare|generate`;
export const NOTES = 'note|comment|feedback';
export const INTO = 'in|into|inside|to|under|#Into';
export const WHEN = 'when|once|after|if|#When';
export const LATER = 'today|tomorrow|tonight|next|later|again, on #WeekDay';
const AND = '#Comma and?, and';
const DETERMINER = 'the|my|our|their|his|her|a|an|some';
const KIND = 'file|upload|image|photo|picture|video|clip|document|one|result|review|link';
const ROLE = `#Actor|#Person|#Capital|#Address|team|client|customer|agency|studio|company|board|vendor|supplier|other|people,
  everyone|everybody|someone|somebody|anyone|anybody|they|he|she|them|him|her|me|us`;
const NOT_A_PERSON = `#Number|#WeekDay|#Month|#Preposition|#File|nobody|noone|all|both|folder|password|link|drive|what|how,
  wedding|party|trip|event|shoot|conference|holiday|show|concert|camera|phone|website, ${VERB}, do|have|will|can|should|upload`;
/** An unquoted name with one of these probably runs on into a condition or another instruction. */
const RUNS_ON = `and|#Comma|:|but|or|unless|until|whenever|before|by|within|with|without|except|only|instead,
  no|not|never|so|that|which|where|every|each|at|be|${INTO}|${WHEN}|#Quoted|#Called, ${LATER},
  #Number|a|an second|minute|hour|day|week|month`;
/** What people ask and wait for that no upload link brings. */
const NOT_A_FILE = `approval|access|permission|help|go-ahead|sign-off|ok|email|e-mail|message|reply,
  answer|response|payment|chance|back|home|time|link|folder|review|#WeekDay|comment|feedback,
  opinion|thought|input|decision|signal|meeting|call|confirmation|update|news|money|refund`;
const SIDES = { thumbnail: 320, preview: 1280, rendition: 1280 };
const FORMATS = { jpeg: 'jpg|jpeg|jpgs|jpegs', png: 'png|pngs', webp: 'webp|webps', avif: 'avif' };

const pixels = (size: Phrase): number | undefined => size.value('#Number');

// prettier-ignore
export const THINGS: Thing[] = [
  ['When', '#Comma? but? only? as soon as, #Comma? but? only when|once|after|if, the moment|minute|second when?, the? next|first time, upon receipt of', () => true],
  ['Called', 'called|named|titled, #Comma? and? call|name it, with the name', () => true],
  ['Into', '#Comma? and have|let|make it|them go|land into|in|to', () => true],
  ['Size', '#Number px|pixel? x|by #Number px|pixel?', (size) => [pixels(size), pixels(size)]],
  ['Size', '#Number -? px|pixel? -? in? wide|width|across, a? max|maximum? width of|to? #Number px|pixel?', (size) => [pixels(size)]],
  ['Size', '#Number -? px|pixel? -? in? tall|high|height, a? max|maximum? height of|to? #Number px|pixel?', (size) => [undefined, pixels(size)]],
];

/** A name to give to something. No lookup will catch a mistake, so it must swallow nothing else. */
function newName(words: Phrase, unfit: Terms): string | undefined {
  const runsOn = words.has(`${RUNS_ON}, it|them|me, #Infinitive the|my|our|#File`);
  const isCutOff =
    words.slice(-1).is(`${DETERMINER}|of|for|from|on`) && !words.slice(-1).is('#Capital');
  const isName =
    words.words.length <= 6 && !runsOn && !isCutOff && !words.is(unfit) && !words.isRead;
  return words.is('#Quoted') || isName ? words.verbatim() : undefined;
}

/** What is asked of someone. For mere "files" it has no title. */
export function wanted(words: Phrase): { title?: string } | undefined {
  const vague = `${DETERMINER}|any? more|new|first? file|upload, something|anything else|new?`;
  if (words.only(vague)) return {};
  if (words.starts('from|for|to|of|more|less|over, at least')) return undefined;
  words.lead('a copy of');
  const isOther = words.is(`${DETERMINER}? [${NOTES}|#Person|#Actor|client|team|agency]`);
  words.lead(DETERMINER);
  const head = words.slice();
  head.cut('for|of|on|from|to');
  const isFile =
    !isOther &&
    !head.trail(NOT_A_FILE) &&
    !words.has(`they|one|nothing|everything|none|all, ${NOTES} on|about`);
  const title = isFile || words.is('#Quoted') ? newName(words, NOT_A_FILE) : undefined;
  return title === undefined ? undefined : { title };
}

/** In "a copy of the Launch folder", not all the words before "folder" are its name. */
function isPlain(name: Phrase): boolean {
  return name.is('#Quoted') || !name.has('#Preposition|of|the|my|our');
}

export function folderIn(words: Phrase): FolderPhrase | undefined {
  if (words.is('a new? folder')) return undefined;
  if (words.only('it|there, the|this|that same|new? folder')) return {};
  words.lead('the|my|our|a whole|entire?');
  const hasNoun =
    words.lead('new? folder|directory #Called?') ?? (isPlain(words) && words.trail('folder'));
  // Other drives have these places. A new folder of that name is not what was asked for.
  const places =
    'trash|bin|root|drive|top-level|computer|laptop|phone|desktop|one|folders|here|different|another|other|right';
  const name =
    (hasNoun || !words.has('folder')) &&
    !words.starts('for') &&
    newName(words, `${places}, recycle bin, top level`);
  return name ? { name } : undefined;
}

export function targetIn(words: Phrase): Target | undefined {
  const many = 'all|each|both? of? they|them|these|those all|both?, both, each one?';
  const kind = `all? the|this|that|these|those|new new|share|review? ${KIND}`;
  const pronoun = words.only(`${many}, ${kind}, it|this|that`);
  if (pronoun)
    return { is: 'pronoun', plural: pronoun.is(many) || /(?<!thi)s$/i.test(pronoun.text) };
  const within = words.lead(
    'all|every|each? of? the|my? everything|file|content in|inside|from|of',
  );
  if (within ?? (words.starts('the|my|our? folder') || words.words.at(-1)?.key === 'folder')) {
    const folder = folderIn(words);
    return folder && { is: within ? 'contents' : 'folder', folder };
  }
  const items = words.items(AND);
  if (items.some(runsOn)) return undefined;
  const written = items.map((item) => item.text.replace(/["“”‘’«»]|(?<!\w)'|'(?!\w)/g, ''));
  const article = `${DETERMINER} file #Called?, ${DETERMINER}|both`;
  const names = items.map((item) => (item.words.length > 1 && item.lead(article), item.verbatim()));
  return { is: 'names', names, written };
}

/** Words after a pronoun, a quotation or an extension are a condition, as in "a.pdf for a week". */
function runsOn(name: Phrase): boolean {
  const more = `except|but|not|unless|until|everything|me|us|you|i|we|folder|link|#Preposition|#Size|${LATER}`;
  const isVague =
    name.has(more) || (name.starts('a|an|some #Noun, #Gerund #Word') && !name.has('#Capital'));
  const isDescribed = !name.starts('#Capital') && name.has('of|for|on|link');
  const isStray = 'everything|something|anything|not|no|for|to|on|of|with|up|away|back|out|over';
  return (
    name.is(`${DETERMINER}? file?`) ||
    name.isRead ||
    name.slice(0, -1).has('it|them|#File|#Quoted') ||
    (name.has('#File') ? isDescribed : isVague) ||
    name.starts(`${isStray}, #Capital? 's? access`)
  );
}

/** Who is meant, if the words are people. Any one noun can be someone, but in a list only a role. */
function people(words: Phrase, acts: boolean = false): string | undefined {
  const items = words.slice().items(`${AND}, or|&`);
  const isPerson = (person: Phrase): boolean => {
    const isAny = (person.lead('all? the|my|our') ?? acts) && (acts || items.length === 1);
    person.lead(DETERMINER);
    if (person.has(`${NOT_A_PERSON}, ${RUNS_ON}`)) return false;
    return (
      !!person.trail(isAny ? `${ROLE}|#Word` : ROLE) &&
      person.words.length <= 2 &&
      !person.has('#Pronoun')
    );
  };
  return items.every(isPerson) ? words.verbatim() : undefined;
}

function shapeIn(words: Phrase): Shape | undefined {
  if (words.starts('image|file|version|copy')) return undefined;
  const kind = words.choose({
    thumbnail: 'thumbnail|thumb',
    preview: 'preview|preview-size|preview-sized',
    rendition: 'rendition',
  });
  const side = words.value('#Number px|pixel, to|at #Number px|pixel?') ?? (kind && SIDES[kind]);
  const [width, height] = words.value<(number | undefined)[]>('#Size') ?? [side, side];
  const format = words.choose(FORMATS);
  words.drop(`a|an|some|new|small|smaller|quick|with|and|within|down|to|at|as|into|in|be|format|file|image|version|copy|resize|size|#Comma,
    so that? it|they, fit within|inside?, no more than, max|maximum`);
  return (width ?? height ?? format) ? { width, height, format } : undefined;
}

/** A slot that gives a command one of its fields. */
function field(name: string, read: Action<unknown>): Action<object> {
  return (words) => {
    const value = read(words);
    return !!value && { [name]: value };
  };
}

const folderName = (words: Phrase): string | false | undefined =>
  !words.has('for the|my|our') && newName(words, 'empty|public|private|shared|secret|hidden|new');

/** How each slot of the wordings is read. */
// prettier-ignore
export const SLOTS: Record<string, Action<object>> = {
  target: field('target', targetIn),
  within: field('target', (words) => { const folder = folderIn(words); return folder && { is: 'contents', folder }; }),
  image: field('target', (words) => { const isFile = words.has('#File|#Quoted'), target = targetIn(words); return target && (isFile || isJustMade(target)) && target; }),
  name: field('name', folderName),
  shortName: field('name', (words) => isPlain(words) && !words.starts('a|an|some|#Number') && folderName(words)),
  names: field('names', (words) => { const names = words.items(AND).map(folderName); return names.every(Boolean) && names; }),
  title: wanted,
  // "Gather my photos in Holiday" and "get a.png from Inbox" speak of files that are there already.
  theirs: (words) => !words.starts('my|our') && wanted(words),
  unnamed: (words) => !words.has('#File') && wanted(words),
  request: field('request', (words) => wanted(words)?.title),
  same: field('word', (words) => (words.only('it|they|them') ? 'it' : words.only('the? first|next? one') && 'one')),
  folder: field('folder', folderIn),
  namedFolder: field('folder', (words) => words.has('folder|#Capital|#Quoted') && !words.has('#File|i|files') && folderIn(words)),
  there: (words) => words.only('there') && { folder: {} },
  source: (words) => folderIn(words) && {},
  shape: field('shape', shapeIn),
  link: (words) => {
    const [all, single] = [words.has('all|every|any'), !words.has('links|requests|every|any')];
    const noun = words.only('all|every|any? of? the|that|this|its|their|my? old|existing|current? share|share|review|upload|public? link, the review, all|the file|upload? request');
    return noun && { kind: noun.choose({ share: 'share', review: 'review', request: 'upload|request' }), single, all };
  },
  recipient: (words) => (words.only('me|us') ? {} : field('recipient', people)(words)),
  sender: field('recipient', (words) => people(words, true)),
  // A wait ends at the first person, so it can be for "Bob or Ana", but not for "Bob and Ana".
  someone: (words) => !words.has('and|&|everyone|everybody') && !!people(words, true) && {},
};
