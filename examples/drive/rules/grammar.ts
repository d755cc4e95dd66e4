import { Phrase } from '../../shared/reading/phrase.js';
import type { Grammar, Part } from '../../shared/reading/read-request.js';
import { type Gap, type Meaning, THEM } from './command.js';
import { AWAITED, CONDITIONS } from './conditions.js';
import { gapIn } from './gaps.js';
import { meaningOf } from './meanings.js';
import { LIMIT, MAKE, NOTES, THINGS, TIME, VERB, WHEN } from './vocabulary.js';
import { ACTIONS } from './wordings.js';

/** A clause, with what it asks for or the one thing that it lacks. */
export type Read = Part<Meaning[] | Gap>;

const TELL = `[tell|notify|ping|alert|message|inform me|us, let me|us know, lmk|notify, report back,
  be notify|tell|alert, know, [give|send me|us, i|we want|need] a|an
  [shout|alert|ping|nudge|notification|heads-up, heads up]] ${WHEN}, wait|hold|block on? until|till`;
const WAIT = `i|we? be? wait for|on, [watch out?, hold on, keep an eye out] for, await,
  i|we be expect, notify|alert|ping me of|to|on`;
/** With one of these, a remark asks for more than a link gives, or takes a request back. */
const DEMANDS = `only|until|password|expire|destination|target|format|rights|same|rest|joke|kidding,
  can|to edit|change|sign|approve|delete, i|we mean, my|our mind, alone, folder be #Capital|#Called`;
const LOOK = 'see|view|read|watch|look|download|print|catch|have|get|check|use|listen|open|find';
/** After a step, any other remark may be a correction to it. */
const HARMLESS = `i|we [can, have somewhere|not, need|want it|them for], that|which|to|since|as,
  it|they be [too? big|huge|large|heavy|urgent|ready|done|final, for],
  #Word #Word? #Word? can [${LOOK}, send|upload|submit, leave|add|give? ${NOTES}|review]`;

export const GRAMMAR: Grammar<Meaning[] | Gap> = {
  things: THINGS,
  verbs: `${VERB}, ${MAKE}, show me, request|collect|stop|close|watch|please|i|we|what|${WHEN}`,
  topics: ['#File'],
  read: (words) => read(words) ?? gapIn(words, read),
  isLimit,
};

function isLimit(remark: Phrase, before?: Read, next?: Read): boolean {
  const [done, due] = [meaningsOf(before), meaningsOf(next)];
  const beside = [...done, ...due];
  const isBeside = (name: Meaning['do']): boolean => beside.some((each) => each.do === name);
  // What the user will do with a link is their own affair.
  const words = remark.slice().drop('i|we can|have? send|upload|sent, i|we have|need not');
  // "Bob may not see it" bears on a link that is made, and only explains one that is revoked.
  const mayLimit = done.some((each) => !/^revoke|^unshare|^close|^list/.test(each.do));
  // After two things have been spoken of, "it" could be either.
  const files = Phrase.of(before?.words ?? new Phrase(), remark).values('#File');
  const isItNext = due.some((each) => 'target' in each && each.target?.is === 'pronoun');
  return (
    words.has(`${DEMANDS}, ${TIME}`) ||
    (mayLimit && words.has(`${LIMIT}, #Number|#Size|#File|${WHEN}`)) ||
    ((mayLimit || (done.length > 0 && isItNext)) && !remark.starts(HARMLESS)) ||
    (remark.has('#File') && files.length > 1) ||
    (done.length > 0 && words.has('folder')) ||
    (isBeside('render') && words.has('#Size|px|pixel|jpg|jpeg|png|webp|avif')) ||
    (isBeside('share') && words.has(`${NOTES}|review|think`)) ||
    (!isBeside('request') && words.has('send|upload|submit|add')) ||
    beside.some((each) => each.do === 'request' && each.title === 'files')
  );
}

function meaningsOf(part?: Read): Meaning[] {
  return Array.isArray(part?.meaning) ? part.meaning : [];
}

/** A clause as what is to happen and what is to be done, in that order. */
function read(clause: Phrase): Meaning[] | undefined {
  const words = clause.slice();
  if (words.starts('check|see|know|ask if')) return meaningOf(words, ACTIONS);
  if (isAboutNow(words.around(WHEN)[1], words.has('if'))) return undefined;
  if (words.lead(TELL)) return meaningOf(words, CONDITIONS);
  if (words.lead(WAIT)) return meaningOf(words, AWAITED);
  const [deed, rest] = words.around(WHEN);
  if (!rest) return meaningOf(words, ACTIONS);
  if (deed.isRead) return conditionAndDeeds(rest) ?? meaningOf(rest, CONDITIONS);
  const [wait] = meaningOf(rest, CONDITIONS) ?? [];
  const [action, another] = (wait && meaningOf(deed, ACTIONS)) ?? [];
  // In "share it when Tom opens b.pdf", "it" is not b.pdf, which is all that it could be by then.
  const isOther = wait && 'target' in wait && wait.target?.is === 'names' && deed.has('it|them');
  return wait && action && !another && !isOther ? waitFirst(wait, action) : undefined;
}

/** "If it has been opened" and "when Tom sent it" ask what is so now, which no wait would see. */
function isAboutNow(condition: Phrase | undefined, isIf: boolean): boolean {
  if (!condition) return false;
  if (isIf && condition.has('have|already, there be, be there|here|in')) {
    return !condition.has('new');
  }
  const isPast = condition.has('sent|opened|uploaded|viewed|commented|arrived|came|saw');
  return condition.has('was|were') || (isPast && !condition.has('have|be|get'));
}

/** Without a comma, what is to be done begins at one of the verbs. */
function conditionAndDeeds(words: Phrase): Meaning[] | undefined {
  for (let at = 1; at < Math.min(words.length - 1, 20); at++) {
    const wait =
      words.slice(at).starts(`${VERB}|please`) && meaningOf(words.slice(0, at), CONDITIONS);
    const deeds = wait && meaningOf(words.slice(at), ACTIONS);
    if (deeds) return [...wait, ...deeds];
  }
  return undefined;
}

/** In "share the logo when the client sends it", the name comes before the wait that needs it. */
function waitFirst(wait: Meaning, action: Meaning): Meaning[] | undefined {
  const target = 'target' in action ? action.target : undefined;
  if (!target || target.is === 'pronoun') return [wait, action];
  if ('folder' in wait && wait.folder && !wait.folder.name) {
    return target.is === 'names' ? undefined : [{ ...wait, folder: target.folder }, action];
  }
  const onResult = { ...action, target: THEM };
  if (wait.do === 'awaitSame' && !wait.isAnyFile && target.is === 'names') {
    return [{ do: 'awaitUpload', title: target.names.join(' and ') }, onResult];
  }
  const isVague = 'target' in wait && wait.target?.is === 'pronoun';
  return isVague ? [{ ...wait, target }, onResult] : [wait, action];
}
