import type { Phrase } from '../../shared/reading/phrase.js';
import type { Terms } from '../../shared/reading/terms.js';
import { inWording } from '../../shared/reading/understand.js';
import { IT, type Meaning } from './command.js';
import { ARRIVE, type CONDITIONS } from './conditions.js';
import { type Found, SLOTS } from './slots.js';
import { MAKE } from './vocabulary.js';
import type { ACTIONS } from './wordings.js';

type Name = keyof typeof ACTIONS | keyof typeof CONDITIONS;

/** These seldom change what is meant, so a clause with no wording is tried again without them. */
const FILLERS = 'just|really|already|quickly|simply|also|still|please|actually|now, for me|us';
const LIGHT = ['', FILLERS, `${FILLERS}, back|up|away`];

/** "What do I have?" asks about the files, and "what do I do?" does not. */
const OF_FILES = `file|everything|content|document|stuff|ls|have|got|drive|account|here|there,
  store|upload|save`;

/** What the words ask for, if they have one of these wordings. */
export function meaningOf(
  clause: Phrase,
  wordings: Partial<Record<Name, Terms>>,
): Meaning[] | undefined {
  for (const light of LIGHT.filter((terms) => !terms || clause.has(terms))) {
    const words = clause.slice().drop(light);
    for (const [name, terms] of Object.entries(wordings) as [Name, Terms][]) {
      const found = inWording(words, terms, SLOTS);
      const meaning = found && complete(name, found, words);
      if (meaning) return [meaning].flat();
    }
  }
  return undefined;
}

function complete(name: Name, found: Found, said: Phrase): Meaning | Meaning[] | undefined {
  // With no words for it, as in "make a review link", the target is what was last spoken of.
  const { target = IT, folder, recipient, names = [], shape = {} } = found;
  if (/^list|^read/.test(name) && !isQuestion(said)) return undefined;
  // What is sent "to Ana" does not go to a folder of that name.
  if (folder && said.has('send') && said.has('to #Person') && !said.has('folder')) return;
  switch (name) {
    case 'help':
    case 'tell':
    case 'showLink':
    case 'showSame':
    case 'listFolders':
      return { do: name };
    case 'linkAgain':
    case 'unshare':
    case 'readNotes':
    case 'awaitNotes':
    case 'awaitOpen':
    case 'awaitImage':
      return { do: name, target };
    case 'share':
    case 'review':
      return { do: name, target, recipient };
    case 'requestSame':
      return { do: name, recipient };
    case 'listFiles':
      return folder || said.has(OF_FILES) ? { do: name, folder } : undefined;
    case 'listLinks':
      if (said.starts(`${MAKE}? public? link|url for|to`) && !said.starts('links')) return;
      if (target.is === 'folder') return { do: name, folder: target.folder };
      return { do: name, target: found.target };
    case 'createFolder':
      // "A folder called Sales and Marketing" may be one name, or a name and an instruction.
      return names.length === 1 ? { do: name, name: names[0]! } : undefined;
    case 'createFolders':
      return names.map((each) => ({ do: 'createFolder', name: each }));
    case 'move':
      // Folders do not nest, and "the photos from Inbox" are not those that were last spoken of.
      if (target.is === 'folder' || (found.source && target.is === 'pronoun')) return undefined;
      return folder && { do: name, target, folder };
    case 'request':
      return { do: name, title: found.title ?? 'files', folder, recipient };
    case 'render':
      return { do: name, target, shape };
    case 'revoke':
      return revocation(found, said);
    case 'closeReview':
      return { do: 'revoke', target, kind: 'review' };
    case 'closeRequests':
      return folder && { do: name, folder, single: false };
    case 'awaitFolder':
      return folder && { do: name, folder };
    case 'awaitFiles':
      return { do: 'awaitUpload' };
    case 'awaitSame':
      return { do: name, word: 'it' };
    case 'awaitUpload':
      return delivery(found, said);
  }
}

/** "We have all the notes we need" and "what do you think?" only have a question's words. */
function isQuestion(said: Phrase): boolean {
  const isStatement = said.starts('i|we have|got|be|already, link me, give me feedback');
  return !isStatement && !said.has('you think|say, shared with me|us');
}

function revocation({ target, link }: Found, said: Phrase): Meaning | undefined {
  const { kind, single = false, all } = link ?? {};
  if (kind === 'request') {
    if (target?.is === 'folder') return { do: 'closeRequests', folder: target.folder, single };
    if (!target && said.has('its')) return { do: 'closeRequests', folder: {}, single };
    // One title has one link, so several for one name are a folder's.
    const [name, another] = target?.is === 'names' ? target.names : [];
    if (name && !another && !single) return { do: 'closeRequests', folder: { name }, single };
  }
  // "All links" with nothing after it is more than those that were just spoken of.
  if (all && !(kind && target)) return target && { do: 'unshare', target };
  return { do: 'revoke', target: target ?? { is: 'pronoun', plural: !single }, kind, single };
}

/** Whether the wait is at a request, at a folder, or for what the words before it speak of. */
function delivery({ title, folder, same, request }: Found, said: Phrase): Meaning | undefined {
  if (same) return folder ? undefined : { do: 'awaitSame', word: same };
  if (request) return title ? undefined : { do: 'awaitRequest', title: request };
  const isAny = !title || said.starts('a|new|any|more? new? photo|image|picture|video|document');
  if (folder && isAny) return { do: 'awaitFolder', folder };
  const isSent = said.has('send|upload|deliver|submit');
  const isSame =
    !title && !said.has('from|else|more') && (said.has(`${ARRIVE}, there be`) || !isSent);
  if (isSame) return { do: 'awaitSame', word: 'something' };
  // The drive cannot tell which of the files that land in a folder is "the logo".
  const isUnclear = title && !isSent && (folder ?? said.has('move|put|add|place|save'));
  return isUnclear ? undefined : { do: 'awaitUpload', title, folder };
}
