import type { Phrase } from '../../shared/reading/phrase.js';
import type { Grammar, Part } from '../../shared/reading/read-request.js';
import { type Gap, type Meaning, THEM } from './command.js';
import { AWAITED, CONDITIONS } from './conditions.js';
import { gapIn } from './gaps.js';
import { meaningOf } from './meanings.js';
import { LIMIT, MAKE, NOTES, THINGS, VERB, WHEN } from './vocabulary.js';
import { ACTIONS } from './wordings.js';

/** A clause, with what it asks for or the one thing that it lacks. */
export type Read = Part<Meaning[] | Gap>;

const TELL = `[tell|notify|ping|alert|message|inform me|us, let me|us know, lmk|notify, report back,
  be notify|tell|alert, know, [give|send me|us, i|we want|need] a|an
  [shout|alert|ping|nudge|notification|heads-up, heads up]] ${WHEN}, wait|hold|block on? until|till`;
const WAIT = `i|we? be? wait for|on, [watch out?, hold on, keep an eye out] for, await,
  i|we be expect, notify|alert|ping me of|to|on`;
/** With one of these, a remark asks for more than a link gives, or holds an instruction. */
const DEMANDS = `only|until|password|expire|destination|target|format|rights|same|rest,
  can|to edit|change|sign|approve|delete`;

export const GRAMMAR: Grammar<Meaning[] | Gap> = {
  things: THINGS,
  verbs: `${VERB}, ${MAKE}, show me, request|collect|stop|close|watch|please|i|we|what|${WHEN}`,
  topics: ['#File'],
  read: (words) => read(words) ?? gapIn(words, read),
  isLimit,
};

function isLimit(remark: Phrase, before?: Read, next?: Read): boolean {
  const [done, due] = [meaningsOf(before), meaningsOf(next)];
  const isBeside = (name: Meaning['do']): boolean =>
    [...done, ...due].some((each) => each.do === name);
  // What the user will do with a link is their own affair.
  const words = remark.slice().drop('i|we can|have? send|upload|sent, i|we have|need not');
  // "Bob may not see it" bears on a link that is made, and only explains one that is revoked.
  const mayLimit = done.some((each) => !/^revoke|^unshare|^close/.test(each.do));
  return (
    words.has(DEMANDS) ||
    (mayLimit && words.has(`${LIMIT}, #Number|#WeekDay|#Size|#File|${WHEN}`)) ||
    (isBeside('share') && words.has(`${NOTES}|review|think`)) ||
    (!isBeside('request') && words.has('send|upload|submit|add')) ||
    [...done, ...due].some((each) => each.do === 'request' && each.title === 'files')
  );
}

function meaningsOf(part?: Read): Meaning[] {
  return Array.isArray(part?.meaning) ? part.meaning : [];
}

/** A clause as what is to happen and what is to be done, in that order. */
function read(clause: Phrase): Meaning[] | undefined {
  const words = clause.slice();
  if (words.starts('check|see|know|ask if')) return meaningOf(words, ACTIONS);
  // "If it has been opened" asks what is so now, and a wait would not see that.
  if (words.has('if') && words.has('have|already, there be') && !words.has('new')) return undefined;
  if (words.lead(TELL)) return meaningOf(words, CONDITIONS);
  if (words.lead(WAIT)) return meaningOf(words, AWAITED);
  const [deed, rest] = words.around(WHEN);
  if (!rest) return meaningOf(words, ACTIONS);
  if (deed.isRead) return conditionAndDeeds(rest) ?? meaningOf(rest, CONDITIONS);
  const [wait] = meaningOf(rest, CONDITIONS) ?? [];
  const [action, another] = (wait && meaningOf(deed, ACTIONS)) ?? [];
  return wait && action && !another ? waitFirst(wait, action) : undefined;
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
