import { plainly } from '../../shared/reading/clauses.js';
import { WISH } from '../../shared/reading/courtesies.js';
import { inWording } from '../../shared/reading/understand.js';
import { Phrase } from '../../shared/reading/phrase.js';
import type { Terms } from '../../shared/reading/terms.js';
import type { Command, Gap } from './command.js';
import { SLOTS } from './things.js';
import { ACTIONS, ARRIVE, GAPS } from './wordings.js';

/** A wait whose object only the words before it can give: "it", "the first one" or "something". */
export interface Reference {
  readonly do: 'awaitSame';
  readonly word: 'it' | 'one' | 'something';
}

export type Meaning = Command | Reference | Gap;

/** A wording's name and its slots, some of which no command has. */
type Filled = (Command | Reference) & { names?: string[]; all?: boolean; request?: string };

/** These seldom change what is meant, so a clause that has no wording is tried again without them. */
const LIGHT = 'just|really|already|back|up|away|quickly|simply|also|still|please, for me|us';
const ABOUT_FILES = 'share review unshare render readNotes awaitNotes awaitOpen'.split(' ');

/** What the words ask for, if they have one of these wordings. */
export function meaningOf(clause: Phrase, wordings: Record<string, Terms>): Meaning[] | undefined {
  const words = plainly(clause).trim('just|first');
  return inAny(words, wordings) ?? inAny(inPlainOrder(words.drop(LIGHT)), wordings);
}

/** "I want a.png moved to Art" is "move a.png to Art". */
function inPlainOrder(words: Phrase): Phrase {
  const at = words.lastIndexOf('moved|shared|unshared|resized|converted|revoked');
  const thing = words.slice(0, at);
  const isWished =
    at > 0 && (thing.lead(`${WISH}, get|have`) ?? thing.trail('[should|must|can, need to] be'));
  return isWished
    ? new Phrase([words.words[at]!, ...thing.trim('', 'to be').words, ...words.words.slice(at + 1)])
    : words;
}

function inAny(words: Phrase, wordings: Record<string, Terms>): Meaning[] | undefined {
  for (const [name, terms] of Object.entries(wordings)) {
    const slots = inWording(words, terms, SLOTS);
    // With no words for it, as in "make a review link", it is whatever was last spoken of.
    const it = ABOUT_FILES.includes(name) && { target: { is: 'pronoun', plural: false } };
    const meaning = slots && complete({ do: name, ...it, ...slots } as Filled, words);
    if (meaning) return [meaning].flat();
  }
  const gap = wordings === ACTIONS && GAPS.find(([terms]) => inWording(words, terms, SLOTS));
  return gap ? [{ question: gap[1], lead: gap[2] }] : undefined;
}

function complete(filled: Filled, said: Phrase): Meaning | Meaning[] | undefined {
  const { names, all, request, ...command } = filled;
  if (names) return names.map((name) => ({ do: 'createFolder', name }));
  if (command.do === ('awaitFiles' as string)) return { do: 'awaitUpload' };
  if (command.do === 'awaitSame') return { do: 'awaitSame', word: 'it' };
  if (command.do === 'awaitUpload') return delivery(command, said, request);
  if (command.do === 'request') return { do: 'request', title: 'files', ...(command as object) };
  if (command.do === 'listLinks' && said.starts('public? link|url')) return undefined;
  if (command.do === 'listLinks' && command.target?.is === 'folder') {
    return { do: 'listLinks', folder: command.target.folder };
  }
  // Folders do not nest, and their files move only if they are named.
  if (command.do === 'move' && command.target.is === 'folder') return undefined;
  if (command.do !== 'revoke') return command;
  const { target, kind, single = false } = command;
  if (kind === 'request' && target?.is === 'folder') {
    return { do: 'closeRequests', folder: target.folder, single };
  }
  // "All links" with nothing after it is more than those that were just spoken of.
  if (all && !(kind && target)) return target && { do: 'unshare', target };
  return { do: 'revoke', target: target ?? { is: 'pronoun', plural: !single }, kind, single };
}

/** Whether the wait is at a request, at a folder, or for what the words before it speak of. */
function delivery(
  { title, folder, word }: Command & { do: 'awaitUpload'; word?: Reference['word'] },
  said: Phrase,
  request?: string,
): Meaning | undefined {
  if (word) return folder ? undefined : { do: 'awaitSame', word };
  if (request) return title ? undefined : { do: 'awaitRequest', title: request };
  const isAny = !title || said.starts('new|any|more? photos|images|pictures|videos|documents');
  if (folder && isAny) return { do: 'awaitFolder', folder };
  const isSent = said.has('send|upload|deliver|submit');
  const isSame =
    !title && !said.has('from|else|more') && (said.has(`${ARRIVE}, there be`) || !isSent);
  if (isSame) return { do: 'awaitSame', word: 'something' };
  // The drive cannot tell which of the files that land in a folder is "the logo".
  const isUnclear = title && !isSent && (folder ?? said.has('move|put|add'));
  return isUnclear ? undefined : { do: 'awaitUpload', title, folder };
}
