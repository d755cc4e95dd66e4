import { Phrase } from '../../shared/reading/phrase.js';
import { wordsOf } from '../store/names.js';
import { isJustMade, type Command, type Step } from './command.js';
import type { Meaning, Reference } from './meanings.js';
import { NOTES } from './things.js';

const THEM = { is: 'pronoun', plural: true } as const;
const FOR_FILES: readonly Command['do'][] = ['awaitUpload', 'awaitRequest', 'awaitFolder'];

/** In "share the logo when the client sends it", the name comes before the wait that needs it. */
export function waitFirst(wait: Meaning, action: Meaning): Meaning[] | undefined {
  if ('question' in wait || 'question' in action) return undefined;
  const target = 'target' in action ? action.target : undefined;
  if (!target || target.is === 'pronoun') return [wait, action];
  const onResult = { ...action, target: THEM } as Command;
  if (wait.do === 'awaitSame' && wait.word === 'it' && target.is === 'names') {
    return [{ do: 'awaitUpload', title: target.names.join(' and ') }, onResult];
  }
  const isVague = 'target' in wait && wait.target?.is === 'pronoun';
  return isVague ? [{ ...wait, target }, onResult] : [wait, action];
}

/** What a command comes to after the step before it, or nothing if it speaks of what is not there. */
export function following(
  steps: readonly Step[],
  command: Command | Reference,
): Command[] | undefined {
  const before = steps.at(-1);
  const asked = steps.findLast((step) => step.do === 'request' || FOR_FILES.includes(step.do));
  if (asked?.do === 'request') {
    const wait: Command =
      asked === before ? { do: 'awaitUpload' } : { do: 'awaitRequest', title: asked.title };
    const commands = afterRequest(asked, wait, command);
    if (commands) return commands;
  }
  if (command.do === 'awaitSame') return same(before, command);
  // The answer has the link that was just made.
  if (command.do === 'showLink' && (before?.do === 'share' || before?.do === 'review')) return [];
  if (command.do === 'awaitImage' && before && isJustMade(command.target)) {
    // These are over by the time that the next step begins.
    if (['render', 'move', 'createFolder'].includes(before.do)) return [];
    if (command.target.is === 'pronoun') return undefined;
  }
  // "Watch Inbox and tell me when files land in it" is one wait, and "Ana needs to see a.pdf, so
  // make a link" one link.
  const isUnnamed =
    (command.do === 'awaitFolder' && !command.folder.name) ||
    (command.do === 'request' && command.title === 'files' && !command.folder) ||
    ('target' in command &&
      command.target?.is === 'pronoun' &&
      /^await|^share|^review/.test(command.do));
  return command.do === before?.do && isUnnamed ? [] : [command];
}

function same(before: Step | undefined, { word }: Reference): Command[] | undefined {
  if (before && FOR_FILES.includes(before.do)) return [];
  if (before?.do === 'review' && new Phrase(before.said).has(`${NOTES}, to review`)) {
    return [{ do: 'awaitNotes', target: THEM }];
  }
  if (word === 'something')
    return before?.do === 'createFolder'
      ? [{ do: 'awaitFolder', folder: {} }]
      : [{ do: 'awaitUpload' }];
  if (before?.do === 'awaitNotes') return [];
  return before ? undefined : [{ do: 'awaitUpload', unnamed: true }];
}

/** What has been asked for can be worked on only once it has come. */
function afterRequest(
  { title, said }: Step & { do: 'request' },
  wait: Command,
  command: Command | Reference,
): Command[] | undefined {
  if (command.do === 'awaitSame') return [wait];
  const target = 'target' in command && command.do !== 'revoke' ? command.target : undefined;
  const words = target?.is === 'names' && wordsOf(target.names.join(' '));
  if (words)
    return words.every((word) => wordsOf(title).includes(word)) ? [wait, command] : undefined;
  if (target?.is !== 'pronoun' || wait.do !== 'awaitUpload') return undefined;
  const isLink = !target.plural && new Phrase(said).has('link|page, a|file request');
  if (isLink && command.do === 'share') return [{ do: 'showLink', recipient: command.recipient }];
  return command.do === 'awaitImage' ? [wait] : [wait, command];
}
