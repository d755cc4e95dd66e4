import { Phrase } from '../../shared/reading/phrase.js';
import { wordsOf } from '../store/names.js';
import { IT, isJustMade, THEM } from './command.js';
import type { Command, Reference, Step, Target } from './command.js';
import { KIND, NOTES } from './vocabulary.js';

const FOR_FILES: readonly Command['do'][] = ['awaitUpload', 'awaitRequest', 'awaitFolder'];
const LINKING: readonly Command['do'][] = ['share', 'review', 'request'];
const READ_THEM: Command = { do: 'readNotes', target: THEM };

/** Adds what a command comes to after these steps, unless it speaks of what is not there. */
export function addStep(steps: Step[], command: Command | Reference, said: Phrase): boolean {
  const before = steps.at(-1);
  // "Resize it and save it as a JPEG" asks for one image.
  if (before?.do === 'render' && command.do === 'render' && said.starts('save|export|output')) {
    const { width, height, format } = command.shape;
    if (command.target.is === 'pronoun' && !before.shape.format && !width && !height) {
      before.shape = { ...before.shape, format };
      return true;
    }
  }
  const commands = following(steps, command, said);
  steps.push(...(commands ?? []).map((each) => ({ ...each, said: said.text })));
  return commands !== undefined;
}

function following(
  steps: readonly Step[],
  command: Command | Reference,
  said: Phrase,
): Command[] | undefined {
  const before = steps.at(-1);
  if (before && repeats(before, command, said)) return [];
  // "I am waiting for the export" may only be why the next wait is asked for.
  const isExpected = before?.do === 'awaitUpload' && new Phrase(before.said).starts('i|we be');
  if (isExpected && /^await(?!Same)/.test(command.do)) return undefined;
  const awaited = afterRequest(steps, command);
  if (awaited) return awaited;
  switch (command.do) {
    case 'awaitSame':
      return awaitSame(before, command.word);
    case 'showSame':
      if (before?.do === 'awaitNotes' || said.has('read')) return [READ_THEM];
      return before && [...LINKING, ...FOR_FILES].includes(before.do) ? [] : undefined;
    case 'linkAgain':
      return linkAgain(before, command.target);
    case 'share': {
      // In "make a review link and send it to Ana", "it" is the link.
      const isLink = before?.do === 'review' && new Phrase(before.said).has('link');
      const recipient = isLink && command.target.is === 'pronoun' && command.recipient;
      return [recipient ? { do: 'showLink', recipient } : command];
    }
    case 'requestSame':
      if (before?.do === 'createFolder') return [{ do: 'request', title: 'files', folder: {} }];
      return before?.do === 'request' ? [] : undefined;
    case 'tell':
      return before && [command];
    case 'awaitImage':
      if (!isJustMade(command.target)) return [command];
      // "The thumbnail" is no file's name. If the conversation has made none, the drive asks.
      if (!before) return [{ ...command, target: IT }];
      // These are over by the time that the next step begins.
      if (['render', 'move', 'createFolder'].includes(before.do)) return [];
      return command.target.is === 'pronoun' ? undefined : [command];
    default:
      return [command];
  }
}

/** "Watch Inbox and tell me when files land in it" is one wait, and so on. */
function repeats(before: Step, command: Command | Reference, said: Phrase): boolean {
  const isIt = 'target' in command && command.target?.is === 'pronoun';
  // The answer has the link that was just made.
  if (command.do === 'showLink') return before.do === 'share' || before.do === 'review';
  if (command.do === 'share' && isIt && said.has('a|the link') && !said.has(':|when|once')) {
    if (before.do === 'request') return said.has('for that|this');
    if (before.do === 'review') return true;
  }
  if (before.do === 'awaitFolder' && command.do === 'awaitUpload' && !command.folder) {
    return new Phrase(command.title).is(`new? ${KIND}`) && !said.has('from|send|upload');
  }
  if (command.do !== before.do) return false;
  if (command.do === 'move') return isIt && !command.folder.name;
  if (command.do === 'awaitFolder') return !command.folder.name;
  if (command.do === 'listFiles') return !command.folder?.name && said.has('there|it|inside');
  if (command.do === 'request') return command.title === 'files' && !command.folder;
  return isIt && /^await|^share|^review|^readNotes/.test(command.do);
}

/** "A new one" is a link of the kind that was just made or revoked. */
function linkAgain(before: Step | undefined, target: Target): Command[] | undefined {
  if (before?.do === 'share' || before?.do === 'review') return [{ do: before.do, target }];
  if (before?.do !== 'revoke' || before.kind === 'request') return undefined;
  return [{ do: before.kind ?? 'share', target }];
}

function awaitSame(before: Step | undefined, word: string): Command[] | undefined {
  if (before && FOR_FILES.includes(before.do)) return [];
  if (before?.do === 'review' && new Phrase(before.said).has(`${NOTES}, to review`)) {
    return [{ do: 'awaitNotes', target: THEM }];
  }
  const isNewFolder = before?.do === 'createFolder';
  if (word === 'something' && isNewFolder) return [{ do: 'awaitFolder', folder: {} }];
  if (word === 'something') return [{ do: 'awaitUpload' }];
  if (before?.do === 'awaitNotes') return [];
  return before ? undefined : [{ do: 'awaitUpload', unnamed: true }];
}

/** What has been asked for can be worked on only once it has come. */
function afterRequest(steps: readonly Step[], command: Command | Reference): Command[] | undefined {
  const asked = steps.findLast((step) => step.do === 'request' || FOR_FILES.includes(step.do));
  if (asked?.do !== 'request') return undefined;
  const isNext = asked === steps.at(-1);
  const wait: Command = isNext ? { do: 'awaitUpload' } : { do: 'awaitRequest', title: asked.title };
  const isAsked = (name: string): boolean =>
    wordsOf(name).every((word) => wordsOf(asked.title).includes(word));
  if (command.do === 'awaitSame') return [wait];
  if (command.do === 'awaitUpload' && command.title && !command.folder) {
    return isAsked(command.title) ? [wait] : undefined;
  }
  if (!('target' in command) || command.do === 'revoke' || command.do === 'linkAgain') return;
  const { target } = command;
  if (target?.is === 'names') return target.names.every(isAsked) ? [wait, command] : undefined;
  if (target?.is !== 'pronoun' || !isNext) return undefined;
  const isLink = !target.plural && new Phrase(asked.said).has('link|page, a|file request');
  if (isLink && command.do === 'share') return [{ do: 'showLink', recipient: command.recipient }];
  return command.do === 'awaitImage' ? [wait] : [wait, command];
}
