import { Phrase } from '../../shared/reading/phrase.js';
import { wordsOf } from '../store/names.js';
import { type Command, IT, isJustMade, type Meaning, type Step, THEM } from './command.js';
import { NOTES, WHEN } from './vocabulary.js';

const FOR_FILES = ['awaitUpload', 'awaitRequest', 'awaitFolder'];
const IS_BARE = /^wait for the \S+$/i;
const ANOTHER = 'from|send|upload|else';

/** Adds what a meaning comes to after these steps, unless it speaks of what is not there. */
export function addStep(steps: Step[], meaning: Meaning, said: Phrase): boolean {
  const [before, earlier] = [steps.at(-1), steps.at(-2)];
  // "Resize it and save it as a JPEG" asks for one image.
  if (before?.do === 'render' && meaning.do === 'render' && said.starts('[save|export it]? as')) {
    const { width, height, format } = meaning.shape;
    if (width ?? height ?? before.shape.format) return false;
    before.shape = { ...before.shape, format };
    return true;
  }
  if (before && isInDoubt(before, earlier, meaning, said)) return false;
  if (before && repeats(before, meaning, said)) return true;
  const commands = afterRequest(steps, meaning, said) ?? following(before, meaning);
  steps.push(...(commands ?? []).map((command) => ({ ...command, said: said.text })));
  return commands !== undefined;
}

/** "It" and "them" will be what the last step was about. The words may mean something else. */
function isInDoubt(last: Step, earlier: Step | undefined, next: Meaning, said: Phrase): boolean {
  if (said.has('instead')) return !/^revoke|^unshare/.test(last.do);
  if (earlier?.do === last.do) {
    if (last.do === 'request') return 'target' in next || next.do.startsWith('await');
    if (said.has(last.do === 'createFolder' ? 'it|there|them' : 'they|them|both')) return true;
  }
  if (!('target' in next)) return false;
  // In "wait for the launch, then share a.pdf", nothing says that the launch is a file.
  if (next.target?.is !== 'pronoun') return last.do === 'awaitUpload' && IS_BARE.test(last.said);
  if (last.do === 'request') return next.do === 'awaitOpen';
  if (last.do === 'listFolders' || last.do === 'readNotes') return said.has('them');
  // Folders do not nest, no image is enlarged, and what has just come has no link yet.
  const into = next.do === 'move' ? next.folder.name : undefined;
  if (last.do === 'createFolder') return (into ?? last.name) !== last.name;
  const width = next.do === 'render' ? (next.shape.width ?? 0) : 0;
  if (last.do === 'render') return said.has('both') || width > (last.shape.width ?? Infinity);
  if (!earlier || !FOR_FILES.includes(last.do)) return false;
  if (next.do === 'unshare' || (next.do === 'revoke' && !next.kind)) return true;
  // In "make a folder and share it when the logo comes", "it" is not the logo.
  return earlier.do !== 'request' && !next.target.plural && said.indexOf(WHEN) > 0;
}

/** "Watch Inbox and tell me when files land in it" is one wait, and so on. */
function repeats({ do: last, said: asked }: Step, next: Meaning, said: Phrase): boolean {
  const isIt = 'target' in next && next.target?.is === 'pronoun';
  const isWaiting = FOR_FILES.includes(last);
  // The answer has the link that was just made.
  const thatLink = /link/i.test(asked) ? 'the link' : 'a|the link';
  if (next.do === 'share' && last === 'review') return isIt && said.has(thatLink);
  if (next.do === 'showLink') return last === 'share' || last === 'review';
  if (next.do === 'showSame') return isWaiting || ['share', 'review', 'request'].includes(last);
  if (next.do === 'awaitSame') return isWaiting || (last === 'awaitNotes' && !next.isAnyFile);
  if (next.do === 'awaitUpload') return last === 'awaitFolder' && !said.has(ANOTHER);
  if (next.do !== last) return false;
  if (next.do === 'awaitFolder') return !next.folder.name;
  if (next.do === 'listFiles') return said.has('there|it|inside') && !next.folder?.name;
  if (next.do === 'request') return next.title === 'files' && !next.folder;
  return isIt && /^await|^share|^review|^readNotes/.test(last);
}

function following(before: Step | undefined, next: Meaning): Command[] | undefined {
  const [last, said] = [before?.do ?? '', new Phrase(before?.said)];
  // "I am waiting for the export" may only be why the next wait is asked for.
  if (last === 'awaitUpload' && said.starts('i|we be') && next.do.startsWith('await')) return;
  // In "make a review link and send it to Ana", "it" is the link.
  if (last === 'review' && next.do === 'share' && next.target.is === 'pronoun' && next.recipient) {
    return [{ do: 'showLink', recipient: next.recipient }];
  }
  switch (next.do) {
    case 'awaitSame':
      if (last === 'review' && said.has(NOTES)) return [{ do: 'awaitNotes', target: THEM }];
      if (!next.isAnyFile) return before ? undefined : [{ do: 'awaitUpload', unnamed: true }];
      return [last === 'createFolder' ? { do: 'awaitFolder', folder: {} } : { do: 'awaitUpload' }];
    case 'showSame':
      return last === 'awaitNotes' ? [{ do: 'readNotes', target: THEM }] : undefined;
    case 'linkAgain':
      if (before?.do !== 'revoke' || before.kind === 'request') return undefined;
      return [{ do: before.kind ?? 'share', target: IT }];
    case 'awaitImage':
      if (!isJustMade(next.target)) return [next];
      // "The thumbnail" is no file's name. If the conversation has made none, the drive asks.
      if (!before) return [{ ...next, target: IT }];
      // These are over by the time that the next step begins.
      return ['render', 'move', 'createFolder'].includes(last) ? [] : undefined;
  }
  return next.do === 'tell' && !before ? undefined : [next];
}

/** What has been asked for can be worked on only once it has come. */
function afterRequest(steps: readonly Step[], next: Meaning, said: Phrase): Command[] | undefined {
  const asked = steps.findLast((step) => step.do === 'request' || FOR_FILES.includes(step.do));
  if (asked?.do !== 'request' || next.do === 'revoke') return undefined;
  const isLast = asked === steps.at(-1);
  const wait: Command = isLast ? { do: 'awaitUpload' } : { do: 'awaitRequest', title: asked.title };
  const isAsked = (name: string): boolean =>
    wordsOf(name).every((word) => wordsOf(asked.title).includes(word));
  if (next.do === 'awaitSame') return [wait];
  if (next.do === 'awaitUpload' && next.title && !next.folder && isAsked(next.title)) return [wait];
  if (!('target' in next) || !next.target) return undefined;
  const { target } = next;
  if (target.is === 'names') return target.names.every(isAsked) ? [wait, next] : undefined;
  if (target.is !== 'pronoun' || !isLast) return undefined;
  const isOfLink = !target.plural && new Phrase(asked.said).has('link|page, a|file request');
  const isLink = isOfLink || said.starts('share|send the link');
  if (isLink && next.do === 'share') return [{ do: 'showLink', recipient: next.recipient }];
  return next.do === 'awaitImage' ? [wait] : [wait, next];
}
