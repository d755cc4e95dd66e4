import { plain } from '../../shared/reading/courtesies.js';
import { Phrase } from '../../shared/reading/phrase.js';
import type { Terms } from '../../shared/reading/terms.js';
import { inWording } from '../../shared/reading/understand.js';
import { IT, type Meaning } from './command.js';
import { ARRIVE, type CONDITIONS } from './conditions.js';
import { type Found, SLOTS } from './slots.js';
import { MAKE } from './vocabulary.js';
import type { ACTIONS } from './wordings.js';

type Name = keyof typeof ACTIONS | keyof typeof CONDITIONS;
type Wordings = Partial<Record<Name, Terms>>;

/** These seldom change what is meant, so a clause with no wording is tried again without them. */
const FILLER = /^ (?:really|already|simply|also|still|please|actually|now)$/;
/** "We have all the notes we need" and "what do I do?" only have the words of a question. */
const NO_QUESTION = `i|we have|got|be|already, give me feedback, what do i|you do|say,
  put|leave|write|say, get #Word #Word? #Word? out`;
const NEW_LINK = `${MAKE}? public? link|url for|to`;
const TO_PLACE = 'to [the? archive, #Plural|#Verb|#Adjective]';
const MANNER = '#Month|#Demonym|march|may|english|word|excel';

/** What the words ask for, if they have one of these wordings. */
export function meaningOf(clause: Phrase, wordings: Wordings): Meaning[] | undefined {
  const said = plain(plain(clause).trim('just'));
  const bare = new Phrase(said.words.filter(({ text }) => !FILLER.test(text))).drop('for me|us');
  for (const words of bare.length < said.length ? [said, bare] : [said]) {
    for (const [name, terms] of Object.entries(wordings) as [Name, Terms][]) {
      const found = inWording(words, terms, SLOTS);
      const meaning = found && !isMistaken(name, found, words) && complete(name, found, words);
      if (meaning) return [meaning].flat();
    }
  }
  return undefined;
}

function complete(name: Name, found: Found, said: Phrase): Meaning | Meaning[] | undefined {
  // With no words for it, as in "make a review link", the target is what was last spoken of.
  const { target = IT, folder, recipient, title = 'files', names = [], shape = {} } = found;
  const folders = names.map((each): Meaning => ({ do: 'createFolder', name: each }));
  // "A folder called Sales and Marketing" may be one name, or a name and an instruction.
  if (name === 'createFolder') return names.length > 1 ? undefined : folders;
  if (name === 'createFolders') return names.length > 1 ? folders : undefined;
  if (name === 'listFiles') return { do: name, folder };
  if (name === 'listLinks' && target.is === 'folder') return { do: name, folder: target.folder };
  if (name === 'listLinks') return { do: name, target: found.target };
  if (name === 'move') return folder && { do: name, target, folder };
  if (name === 'request') return { do: name, title, folder, recipient };
  if (name === 'share' || name === 'review') return { do: name, target, recipient };
  if (name === 'render') return { do: name, target, shape };
  if (name === 'revoke') return revocation(found, said);
  if (name === 'closeRequests') return folder && { do: name, folder, single: false };
  if (name === 'awaitFolder') return folder && { do: name, folder };
  if (name === 'awaitUpload') return delivery(found, said);
  if (name === 'awaitNotes' || name === 'awaitOpen') return { do: name, target };
  const hasTarget = name === 'unshare' || name === 'readNotes' || name === 'awaitImage';
  return hasTarget ? { do: name, target } : { do: name };
}

/** Whether the words have the wording, and all the same mean something else. */
function isMistaken(name: Name, { target, folder, title }: Found, said: Phrase): boolean {
  if (/^list|^read/.test(name) && (said.starts(NO_QUESTION) || said.has('with me|us'))) return true;
  if (name === 'listLinks') return said.starts(NEW_LINK) && !said.starts('links');
  if ((name === 'move' && target?.is === 'folder') || said.starts('remind me|us to')) return true;
  // A link is to one file, and is the same for everyone.
  if (said.has('one #Word? link, separate links') && said.has('and|everything|all')) return true;
  // "Send a.pdf to Invoices" may be a move.
  if (name === 'share' && said.ends(TO_PLACE) && !said.ends('#Person')) return said.starts('send');
  if (!folder?.name || said.has('folder|into|#Quoted')) return false;
  // What is sent "to Ana", "in colour" or "in March" does not go to a folder of that name.
  const isManner = /^\p{Ll}/u.test(folder.name) || said.has(`in ${MANNER}`);
  return (!!title && isManner) || (said.has('send') && said.has('to #Person'));
}

function revocation({ target, link }: Found, said: Phrase): Meaning | undefined {
  const { kind, single = false, all } = link ?? {};
  if (kind === 'request') {
    if (target?.is === 'folder') return { do: 'closeRequests', folder: target.folder, single };
    // One title has one link, so several for one name are a folder's.
    const [name, another] = target?.is === 'names' ? target.names : [];
    const isOfFolder = said.has('its') || (name && !another && !single);
    if (isOfFolder) return { do: 'closeRequests', folder: { name }, single };
  }
  // "All links" with nothing after it is more than those that were just spoken of.
  if (all && !(kind && target)) return target && { do: 'unshare', target };
  return { do: 'revoke', target: target ?? { is: 'pronoun', plural: !single }, kind, single };
}

/** Whether the wait is at a request, at a folder, or for what the words before it speak of. */
function delivery({ title, folder, same, request }: Found, said: Phrase): Meaning | undefined {
  if (same) return folder ? undefined : { do: 'awaitSame' };
  if (request) return title ? undefined : { do: 'awaitRequest', title: request };
  // A wait ends at the first delivery, and does not count.
  if (new Phrase(title).starts('both|enough|last|#Number #Word')) return undefined;
  const isAny = !title || said.starts('a|new|any|more? new? photo|image|picture|video|document');
  if (folder && isAny) return { do: 'awaitFolder', folder };
  const isSent = said.has('send|upload|deliver|submit');
  const isSame =
    !title && !said.has('from|else|more') && (said.has(`${ARRIVE}, there be`) || !isSent);
  if (isSame) return { do: 'awaitSame', isAnyFile: true };
  // The drive cannot tell which of the files that land in a folder is "the logo".
  const isUnclear = title && !isSent && (folder ?? said.has('move|put|add'));
  return isUnclear ? undefined : { do: 'awaitUpload', title, folder };
}
