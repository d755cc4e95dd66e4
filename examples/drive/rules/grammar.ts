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
const DEMANDS = `only|alone|until|password|expire|destination|target|format|rights|same|rest|joke,
  signature, can|to edit|change|sign|approve|delete, i [mean, be wrong], my mind, folder be #Capital`;
/** After a step, any other remark may be a correction to it. */
const HARMLESS = `i|we [can, have somewhere|not, need|want it|them for], that|which|to|since|as,
  it|they be [too? big|huge|large|heavy|urgent|ready|done|final, for], #Word #Word? #Word? [can
  see|view|read|watch|look|download|print|catch|send|upload|comment|leave, be|have wait|ask]`;

export const GRAMMAR: Grammar<Meaning[] | Gap> = {
  things: THINGS,
  verbs: `${VERB}, ${MAKE}, show me, request|collect|stop|close|watch|please|i|we|what|${WHEN}`,
  topics: ['#File'],
  read: (words) => (isTooLong(words) ? undefined : (read(words) ?? gapIn(words, read))),
  isLimit,
};

/** Each preposition is another place at which a slot may end, and so multiplies the time. */
function isTooLong({ words }: Phrase): boolean {
  return words.length > 30 || words.filter(({ key }) => /^(for|of|to|from)$/.test(key)).length > 5;
}

function isLimit(remark: Phrase, before?: Read, next?: Read): boolean {
  const [done, due] = [meaningsOf(before), meaningsOf(next)];
  const isBeside = (name: string): boolean => [...done, ...due].some((each) => each.do === name);
  // What the user will do with a link is their own affair.
  const words = remark.slice().drop('i|we can|have? send|upload|sent, i|we have|need not');
  // "Bob may not see it" bears on a link that is made, and only explains one that is revoked.
  const bears = done.some((each) => !/^revoke|^unshare|^close|^list/.test(each.do));
  const mayLimit = bears || (done.length > 0 && !!next?.words.has('it|them|link'));
  // "It" could be either of two files, and "I'll check it and then share it" is all one story.
  const named = Phrase.of(before?.words ?? new Phrase(), remark).values('#File');
  const goesOn = next?.joint.has('and|#Then') && !next.words.starts('need|want|would|i|we');
  return (
    words.has(`${DEMANDS}, ${TIME}`) ||
    (done.length > 0 ? words.has('folder') : !!goesOn) ||
    (mayLimit && (words.has(`${LIMIT}, nobody|#Number|${WHEN}`) || !remark.starts(HARMLESS))) ||
    (words.has('#File') && (mayLimit || named.length > 1)) ||
    (words.has('#File|private|confidential|stay') && !!next?.words.has('everything')) ||
    (isBeside('render') && words.has('#Size|px|pixel|jpg|jpeg|png|webp|avif')) ||
    (isBeside('share') && words.has(`${NOTES}|review|think`)) ||
    (!isBeside('request') && words.has('send|upload|submit|add, to share it|them')) ||
    [...done, ...due].some((each) => each.do === 'request' && each.title === 'files')
  );
}

function meaningsOf(part?: Read): Meaning[] {
  return Array.isArray(part?.meaning) ? part.meaning : [];
}

/** A clause as what is to happen and what is to be done, in that order. */
function read(clause: Phrase): Meaning[] | undefined {
  const [words, [deed, rest]] = [clause.slice(), clause.around(WHEN)];
  if (words.starts('check|see|know|ask if')) return meaningOf(words, ACTIONS);
  if (rest && isAboutNow(rest, words.has('if'))) return undefined;
  if (words.lead(TELL)) return meaningOf(words, CONDITIONS);
  if (words.lead(WAIT)) return meaningOf(words, AWAITED);
  if (!rest) return meaningOf(words, ACTIONS);
  if (deed.isRead) return conditionAndDeeds(rest) ?? meaningOf(rest, CONDITIONS);
  const [wait] = meaningOf(rest, CONDITIONS) ?? [];
  const [action, another] = (wait && meaningOf(deed, ACTIONS)) ?? [];
  // In "share it when Tom opens b.pdf", "it" is not b.pdf, which is all that it could be by then.
  const isOther = rest.has('#File') && deed.has('it|them') && !rest.has('thumbnail|preview');
  return wait && action && !another && !isOther ? waitFirst(wait, action) : undefined;
}

/** "If it has been opened" and "when Tom sent it" ask what is so now, which no wait would see. */
function isAboutNow(words: Phrase, isIf: boolean): boolean {
  if (isIf && words.has('have|already, there be, be there|here|in')) return !words.has('new');
  const isPast = words.has('sent|opened|uploaded|viewed|commented|arrived|came|saw');
  return words.has('was|were') || (isPast && !words.has('have|be|get'));
}

/** Without a comma, what is to be done begins at one of the first verbs. */
function conditionAndDeeds(words: Phrase): Meaning[] | undefined {
  const starts = [...words.words.keys()].filter((at) => words.slice(at).starts(`${VERB}|please`));
  for (const at of starts.filter((each) => each < words.length - 1).slice(0, 3)) {
    const wait = meaningOf(words.slice(0, at), CONDITIONS);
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
