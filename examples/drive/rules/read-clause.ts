import type { Phrase } from '../../shared/reading/phrase.js';
import { plain } from './clauses.js';
import { type Meaning, THEM } from './command.js';
import { AWAITED, CONDITIONS } from './conditions.js';
import { gapIn } from './gaps.js';
import { meaningOf } from './meanings.js';
import { inOtherWords } from './paraphrases.js';
import { explains, reasonsIn } from './remarks.js';
import { VERB, WHEN } from './vocabulary.js';
import { ACTIONS } from './wordings.js';

/** A longer clause is read only as it stands, which keeps the time linear in a request's length. */
const MOST_TRIED = 30;
const TELL = `[[tell|notify|ping|alert|message|inform|update|buzz|nudge] [me|us, this agent],
  let? me|us? know, lmk|notify|alert|shout, be notify|tell|alert|inform, drop me a line|note,
  flag it, report back, keep me|us posted, [give|send me|us, get, i|we want|need|would like?]? a|an?
  [shout|alert|ping|notification|nudge|heads-up, heads up] please?] ${WHEN},
  wait|hold|block|pause|hang on? until|till`;
const WAIT = `i|we? be? wait for|on, [listen, watch out?, hold on, keep an eye out] for,
  i|we be expect, notify|alert|ping me|us of|about|to|on, await`;

/** What a clause asks for, and the reason that it gives. */
export function readClause(words: Phrase): { meanings?: Meaning[]; reason?: Phrase } {
  if (words.words.length > MOST_TRIED) return { meanings: read(words) };
  const meanings = read(words) ?? inOtherWords(words, read);
  if (meanings) return { meanings };
  for (const [rest, reason] of reasonsIn(words)) {
    const deed = plain(rest);
    const explained = read(deed) ?? inOtherWords(deed, read) ?? unfinished(deed);
    if (explained && explains(reason, explained.at(-1)!)) return { meanings: explained, reason };
  }
  return { meanings: unfinished(words) };
}

function unfinished(words: Phrase): Meaning[] | undefined {
  const gap = gapIn(words, read);
  return gap && [gap];
}

function actions(words: Phrase): Meaning[] | undefined {
  return meaningOf(plain(words), ACTIONS);
}

function condition(words: Phrase): Meaning[] | undefined {
  return meaningOf(plain(words), CONDITIONS);
}

/** A clause as what is to happen and what is to be done, in that order. */
function read(clause: Phrase): Meaning[] | undefined {
  const words = clause.slice();
  if (words.starts('check|see|know|ask if, ask #Word if')) return actions(words);
  // "If it has been opened" asks what is so now, and a wait would not see that.
  if (words.has('if') && words.has('have|already, there be') && !words.has('new')) return undefined;
  if (words.lead(TELL)) return condition(words);
  if (words.lead(WAIT)) return meaningOf(words, AWAITED);
  const rest = words.cut(WHEN);
  if (!rest) return actions(words);
  if (words.words.length === 0) return conditionAndDeeds(rest) ?? condition(rest);
  const [wait] = condition(rest) ?? [];
  const [deed, another] = (wait && actions(words)) ?? [];
  return wait && deed && !another ? waitFirst(wait, deed) : undefined;
}

/** Without a comma, what is to be done begins at one of the verbs. */
function conditionAndDeeds(words: Phrase): Meaning[] | undefined {
  for (let at = 1; at < Math.min(words.words.length - 1, MOST_TRIED); at++) {
    if (!words.slice(at).orders(`${VERB}, please|can|could|just|i`)) continue;
    const wait = condition(words.slice(0, at));
    const deeds = wait && actions(words.slice(at));
    if (deeds) return [...wait, ...deeds];
  }
  return undefined;
}

/** In "share the logo when the client sends it", the name comes before the wait that needs it. */
function waitFirst(wait: Meaning, action: Meaning): Meaning[] {
  const place =
    'target' in action && action.target && 'folder' in action.target ? action.target : action;
  if ('folder' in wait && wait.folder && !wait.folder.name && 'folder' in place && place.folder) {
    return [{ ...wait, folder: place.folder }, action];
  }
  if (!('target' in action) || !action.target || action.target.is === 'pronoun') {
    return [wait, action];
  }
  const { target } = action;
  const onResult = { ...action, target: THEM };
  if ('word' in wait && wait.word === 'it' && target.is === 'names') {
    return [{ do: 'awaitUpload', title: target.names.join(' and ') }, onResult];
  }
  const isVague = 'target' in wait && wait.target?.is === 'pronoun';
  return isVague ? [{ ...wait, target }, onResult] : [wait, action];
}
