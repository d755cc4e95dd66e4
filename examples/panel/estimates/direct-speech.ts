import type { Phrase } from '../../shared/reading/phrase.js';
import { AUXILIARY, IDEAS, PEOPLE, RANK, WH, wordsOf } from './vocabulary.js';

const HOW_MANY = '[how many of?, what percentage|share|proportion of]';
const THEM = `most? #Crowd|${PEOPLE}|they|you`;
const PAST = '#PastTense|#Participle|been|done|seen|had|did|left|quit';
const YOURS = new Map(Object.entries({ they: 'you', their: 'your', themselves: 'yourself' }));
/** In "20 ideas for a name", the frame has taken the noun. */
const WANTED = /(?:(?:idea|suggestion|tip|opinion|rating|ranking)s|vote)(?: \w+)?$/;

/** "Ratings of the menu" asks people to rate it, and "their favourite bread" what that is. */
const IMPLIED = {
  'what do you think of': 'their|some? honest|written? feedback|thought|opinion|view on|about|of',
  rate: 'a? #Scale|star? rating|ratings #Scale? of|for|on',
  rank: 'a? ranking|rankings of, a ranked list of',
  'tell us': 'tell me',
  'which is the best': 'the? best',
  'suggest ideas for': `some|any? ${IDEAS} for|on`,
  'what is your favourite': 'their? favourite|fav',
  'what is your favorite': 'their? favorite',
};

/** The words after a frame as they are put to people: "whether they ski" is "do you ski". */
export function toDirectSpeech(said: Phrase, frame: Phrase): string {
  const noun = said.starts(`${WH}|${AUXILIARY}|whether|if`) ? '' : WANTED.exec(frame.text)?.[0];
  const text = `${noun ?? ''} ${said.text.replace(/(?<=^if |^whether )anyone(?= would)/, 'they')}`;
  const words = spelledOut(wordsOf(text));
  // To learn "how many people use it", each is asked whether they do.
  const counts = words.starts(`${HOW_MANY} #Crowd|${PEOPLE}`) && !words.has('you|your');
  const [opening, rest] = words.around(THEM);
  // "Would 80 people buy it?" is asked of each, and "Should people pay?" is about everyone.
  const isSubject = opening.ends(`${AUXILIARY} not?`) && !words.has('they|you|should');
  if (rest && isSubject && !words.starts('whether|if')) return `${opening.text} you ${yours(rest)}`;
  const isWhether = counts || (!frame.isRead && opening.is('whether|if [or not]?'));
  if (rest && isWhether && !rest.starts('should')) return inverted('', rest);
  if (frame.isRead || words.starts(AUXILIARY)) return words.text;
  if (words.lead('whether|if [or not]?')) return `tell us whether ${yours(words)}`;
  return words.starts(WH) ? openQuestion(words) : yours(words);
}

function openQuestion(words: Phrase): string {
  if (words.starts(`${WH} their`) && words.ends('be')) {
    return `${words.slice(0, 1).text} ${words.slice(-1).text} ${yours(words.slice(1, -1))}`;
  }
  const [opening, rest] = words.around(THEM);
  if (rest && opening.ends(AUXILIARY)) return words.text;
  // In "what makes people happy", they are not the subject.
  const isObject = opening.has(`${AUXILIARY}|make|say|show|if|that|gets|keeps|helps|stops|to|for`);
  if (rest && (!isObject || opening.starts('which of'))) return inverted(opening.text, rest);
  const isDirect = words.starts(`which|whose, ${WH} #Adverb? #Verb|be, ${WH} #Word ${AUXILIARY}`);
  return `${isDirect && !words.ends('be') ? '' : 'tell us '}${yours(words)}`;
}

function spelledOut(words: Phrase): Phrase {
  const [question, terms] = Object.entries(IMPLIED).find(([, each]) => words.starts(each)) ?? [];
  const rest = words.slice().trim(terms ?? '');
  // "Feedback on what they disliked" needs no other question.
  return !terms || rest.starts('what') ? rest : wordsOf(`${question} ${rest.text}`);
}

/** Changes "they" and "them" to "you", though not in "rank them by how fun they are". */
function yours(words: Phrase): string {
  const isRanking = words.has(RANK);
  if (isRanking && words.has('they be|seem|look|sound|taste')) return words.text;
  const each = words.words.map(({ key, text }) => (YOURS.has(key) ? ` ${YOURS.get(key)}` : text));
  const text = each.join('').trim();
  const isOfThem = words.starts(WH) || words.ends('for them');
  const object = isOfThem && !isRanking && !words.has('they|you') ? 'you' : 'them';
  return text.replace(/\bthem\b/, object).replace(/(?<=^how .+ to )people/, 'you');
}

/** Puts the verb of "(they) would buy it" before its subject. */
function inverted(opening: string, predicate: Phrase): string {
  const rest = predicate.slice();
  const isPerfect = /^['’]ve/.test(rest.text) || rest.starts(`have #Adverb? ${PAST}|ever|never`);
  const isMainVerb = rest.starts('have|do') && !rest.starts('have|do not') && !isPerfect;
  const verb = isMainVerb ? undefined : rest.lead(AUXILIARY);
  // "Why did you stop" would need the verb's plain form. This wording keeps the verb as it is.
  if (!verb && rest.starts(`#Adverb|last|first|ever? ${PAST}, do or`)) {
    return `tell us ${opening || 'whether'} you ${yours(rest)}`;
  }
  // "Why don't you", but "why do you not".
  const negation = /^n['’]?t\b/.test(rest.text) ? rest.lead('not')!.text : '';
  return `${opening} ${verb?.words[0]!.key ?? 'do'}${negation} you ${yours(rest)}`;
}
