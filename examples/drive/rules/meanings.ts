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

/** These seldom change what is meant, so a clause with no wording is tried again without them. */
const FILLER = /^ (?:really|already|simply|also|still|please|actually|now)$/;
/** "We have all the notes we need" and "what do I do?" only have the words of a question. */
const NO_QUESTION = `i|we have|got|be|already, give me feedback, what do i|you do|say,
  put|leave|write|say, get #Word #Word? #Word? out`;
const MANNER = '#Month|#Demonym|march|may|english|word|excel';

/** What the words ask for, if they have one of these wordings. */
export function meaningOf(
  clause: Phrase,
  wordings: Partial<Record<Name, Terms>>,
): Meaning[] | undefined {
  const said = plain(plain(clause).trim('just'));
  const bare = new Phrase(said.words.filter(({ text }) => !FILLER.test(text))).drop('for me|us');
  for (const words of bare.length < said.length ? [said, bare] : [said]) {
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
  const { target = IT, folder, recipient, title, names = [], shape = {} } = found;
  if (/^list|^read/.test(name) && (said.starts(NO_QUESTION) || said.has('with me|us'))) return;
  if (isMistaken(found, said)) return undefined;
  switch (name) {
    case 'listFiles':
      return { do: name, folder };
    case 'listLinks':
      if (said.starts(`${MAKE}? public? link|url for|to`) && !said.starts('links')) return;
      if (target.is === 'folder') return { do: name, folder: target.folder };
      return { do: name, target: found.target };
    case 'createFolder':
    case 'createFolders':
      // "A folder called Sales and Marketing" may be one name, or a name and an instruction.
      if (name === 'createFolder' && names.length > 1) return undefined;
      return names.map((each) => ({ do: 'createFolder', name: each }));
    case 'move':
      return folder && target.is !== 'folder' ? { do: name, target, folder } : undefined;
    case 'request':
      return { do: name, title: title ?? 'files', folder, recipient };
    case 'render':
      return { do: name, target, shape };
    case 'revoke':
      return revocation(found, said);
    case 'closeRequests':
      return folder && { do: name, folder, single: false };
    case 'awaitFolder':
      return folder && { do: name, folder };
    case 'awaitFiles':
      return { do: 'awaitUpload' };
    case 'awaitUpload':
      return delivery(found, said);
    case 'share':
    case 'review':
      return { do: name, target, recipient };
    case 'unshare':
    case 'readNotes':
    case 'awaitNotes':
    case 'awaitOpen':
    case 'awaitImage':
      return { do: name, target };
    default:
      return { do: name };
  }
}

/** Whether the words ask for one link to many files, or were wrongly taken for a file or folder. */
function isMistaken({ target, folder, title, recipient }: Found, said: Phrase): boolean {
  if (said.has('one #Word? link') && said.has('and|everything|all|them')) return true;
  if (target && !recipient && said.ends("for #Person, #Person 's link")) return true;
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
