import { Phrase } from '../../shared/reading/phrase.js';
import { wordsOf } from '../store/names.js';
import {
  type Command,
  FOR_FILES,
  IT,
  isJustMade,
  type Meaning,
  type Step,
  THEM,
} from './command.js';
import { isInDoubt } from './doubts.js';
import { NOTES } from './vocabulary.js';

const LINKING = ['share', 'review', 'request'];

/** Adds what a meaning comes to after these steps, unless it speaks of what is not there. */
export function addStep(steps: Step[], meaning: Meaning, said: Phrase): boolean {
  const before = steps.at(-1);
  // "Resize it and save it as a JPEG" asks for one image.
  if (before?.do === 'render' && meaning.do === 'render' && said.starts('[save|export it]? as')) {
    const { width, height, format } = meaning.shape;
    if (width ?? height ?? before.shape.format) return false;
    before.shape = { ...before.shape, format };
    return true;
  }
  if (isInDoubt(steps, meaning, said)) return false;
  if (before && repeats(before, meaning, said)) return true;
  const commands = afterRequest(steps, meaning, said) ?? following(before, meaning);
  steps.push(...(commands ?? []).map((command) => ({ ...command, said: said.text })));
  return commands !== undefined;
}

/** "Watch Inbox and tell me when files land in it" is one wait, and so on. */
function repeats({ do: last, said: asked }: Step, meaning: Meaning, said: Phrase): boolean {
  const isIt = 'target' in meaning && meaning.target?.is === 'pronoun';
  // The answer has the link that was just made.
  if (meaning.do === 'share' && last === 'review')
    return isIt && said.has(/link/i.test(asked) ? 'the link' : 'a|the link');
  if (meaning.do === 'showLink') return last === 'share' || last === 'review';
  if (meaning.do === 'showSame') return [...LINKING, ...FOR_FILES].includes(last);
  if (meaning.do === 'awaitUpload')
    return last === 'awaitFolder' && !said.has('from|send|upload|else');
  if (meaning.do === 'awaitSame')
    return FOR_FILES.includes(last) || (last === 'awaitNotes' && !meaning.isAnyFile);
  if (meaning.do !== last) return false;
  if (meaning.do === 'awaitFolder') return !meaning.folder.name;
  if (meaning.do === 'listFiles') return said.has('there|it|inside') && !meaning.folder?.name;
  if (meaning.do === 'request') return meaning.title === 'files' && !meaning.folder;
  return isIt && /^await|^share|^review|^readNotes/.test(last);
}

function following(before: Step | undefined, meaning: Meaning): Command[] | undefined {
  const [last, said] = [before?.do ?? '', new Phrase(before?.said)];
  // "I am waiting for the export" may only be why the next wait is asked for.
  if (last === 'awaitUpload' && said.starts('i|we be') && meaning.do.startsWith('await')) return;
  switch (meaning.do) {
    case 'awaitSame':
      if (last === 'review' && said.has(NOTES)) return [{ do: 'awaitNotes', target: THEM }];
      if (!meaning.isAnyFile) return before ? undefined : [{ do: 'awaitUpload', unnamed: true }];
      return [last === 'createFolder' ? { do: 'awaitFolder', folder: {} } : { do: 'awaitUpload' }];
    case 'showSame':
      return last === 'awaitNotes' ? [{ do: 'readNotes', target: THEM }] : undefined;
    case 'linkAgain':
      if (before?.do !== 'revoke' || before.kind === 'request') return undefined;
      return [{ do: before.kind ?? 'share', target: IT }];
    case 'share':
      // In "make a review link and send it to Ana", "it" is the link.
      if (meaning.target.is !== 'pronoun' || last !== 'review') return [meaning];
      return [meaning.recipient ? { do: 'showLink', recipient: meaning.recipient } : meaning];
    case 'awaitImage':
      if (!isJustMade(meaning.target)) return [meaning];
      // "The thumbnail" is no file's name. If the conversation has made none, the drive asks.
      if (!before) return [{ ...meaning, target: IT }];
      // These are over by the time that the next step begins.
      return ['render', 'move', 'createFolder'].includes(last) ? [] : undefined;
    default:
      return meaning.do === 'tell' && !before ? undefined : [meaning];
  }
}

/** What has been asked for can be worked on only once it has come. */
function afterRequest(steps: Step[], meaning: Meaning, said: Phrase): Command[] | undefined {
  const asked = steps.findLast((step) => step.do === 'request' || FOR_FILES.includes(step.do));
  if (asked?.do !== 'request') return undefined;
  const isNext = asked === steps.at(-1);
  const wait: Command = isNext ? { do: 'awaitUpload' } : { do: 'awaitRequest', title: asked.title };
  const isAsked = (name: string): boolean =>
    wordsOf(name).every((word) => wordsOf(asked.title).includes(word));
  if (meaning.do === 'awaitSame') return [wait];
  if (meaning.do === 'awaitUpload')
    return meaning.title && !meaning.folder && isAsked(meaning.title) ? [wait] : undefined;
  if (!('target' in meaning) || meaning.do === 'revoke') return undefined;
  const { target } = meaning;
  if (target?.is === 'names') return target.names.every(isAsked) ? [wait, meaning] : undefined;
  if (target?.is !== 'pronoun' || !isNext) return undefined;
  const isOfLink = !target.plural && new Phrase(asked.said).has('link|page, a|file request');
  const isLink = isOfLink || said.starts('share|send the link');
  if (isLink && meaning.do === 'share') return [{ do: 'showLink', recipient: meaning.recipient }];
  return meaning.do === 'awaitImage' ? [wait] : [wait, meaning];
}
