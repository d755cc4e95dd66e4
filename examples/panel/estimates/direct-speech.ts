import type { Phrase } from '../../shared/reading/phrase.js';
import { AUXILIARY, IDEAS, PEOPLE, RANK, WH, wordsOf } from './vocabulary.js';
import { typeOfWording } from './wording.js';

const HOW_MANY = '[how many of?, what percentage|share|proportion|fraction of]';
const THEM = `most? #Crowd|${PEOPLE}|they|you|anyone`;
const PAST = '#PastTense|#Participle|been|done|seen|had|did|left|quit';
const YOURS = new Map(Object.entries({ they: 'you', their: 'your', themselves: 'yourself' }));
const VERBS = new Map(Object.entries({ is: 'are', has: 'have', does: 'do', was: 'were' }));

/** "Ratings of the menu" asks people to rate it, and "their favourite bread" what that is. */
const IMPLIED = {
  'what do you think of': `their|some? honest|open|open-ended|written?
    feedback|thought|opinion|view|reaction on|about|of|to`,
  rate: 'a? #Scale? #Word? rating|ratings|score #Scale? of|for|on',
  rank: 'a? #Word? ranking|rankings of|for, a ranked list of',
  'choose between': '[decide|vote, a|their? preference] between',
  'suggest ideas for': `their|some? ${IDEAS}|advice for|on`,
  'what is your favourite': 'their|your? favourite|fav|fave, the most popular',
  'what is your favorite': 'their|your? favorite',
  'how satisfied are you with': 'their|customer? satisfaction with',
  'which is the best': 'the? best',
  'which is the worst': 'the? worst',
  'have you ever': 'ever',
  'tell us': 'tell me',
  'what is your preferred': 'their|your? preferred',
  'do you have any other': 'any other',
  'do you have any suggestions on': `any ${IDEAS} on|for|about`,
};

/** Words that only name what is wanted, as the question that they imply. */
export function spelledOut(words: Phrase, frame: Phrase): Phrase {
  const isImplied = words.has('rating|ratings|score #Scale? of|for|on, tell me');
  if (typeOfWording(words) && !isImplied) return words;
  // In "20 ideas for a name", the number of people has taken the noun.
  const [noun] = /(idea|suggestion|tip|rating|ranking|opinion)s( \w+)?$/.exec(frame.text) ?? [];
  const named = noun ? wordsOf(`${noun} ${words.text}`) : words.slice();
  const [question, terms] = Object.entries(IMPLIED).find(([, each]) => named.starts(each)) ?? [];
  if (!terms) return words;
  named.lead(terms);
  return wordsOf(`${question} ${named.text}`);
}

/** Changes "they" to "you", though not in "rank them by how fun they are". */
function yours(words: Phrase): string {
  const things = words.indexOf('they would? be|seem|look|sound|taste|cost|matter');
  const isOfThings = words.has(`${RANK}|put`) || words.slice(0, things).has('#Plural be');
  const kept = isOfThings ? things : -1;
  const each = words.words.map(({ key, text }, at) =>
    YOURS.has(key) && at !== kept ? ` ${YOURS.get(key)}` : text,
  );
  return each.join('').trim();
}

/** Turns "would 80 people buy it" into "would you buy it". "Should people pay?" is of everyone. */
export function toSecondPerson(question: Phrase): string {
  const [opening, rest] = question.around(THEM);
  const isSubject = opening.ends(`${AUXILIARY} not?`) && !question.has('they|you|should');
  if (!rest || !isSubject) return question.text;
  return `${opening.text.replace(/\w+$/, forYou)} you ${yours(rest)}`;
}

/** Turns "whether they would buy it" into "would you buy it". */
export function toDirectSpeech(reported: Phrase): string {
  const words = reported.slice();
  // To learn "how many people use it", each is asked whether they do.
  const counts = words.starts(`${HOW_MANY} #Crowd|${PEOPLE}`);
  const whether = words.lead(counts ? HOW_MANY : 'whether|if [or not]?');
  const [opening, rest] = words.around(THEM);
  if (whether) {
    const isAboutThem = rest && opening.isRead && !words.starts(`${PEOPLE} should`);
    return isAboutThem ? inverted('', rest) : `tell us whether ${aboutThem(words)}`;
  }
  if (words.starts(AUXILIARY)) return toSecondPerson(words);
  if (!words.starts(WH)) return yours(words);
  if (words.starts(`${WH} their`) && words.ends('be')) {
    return `${words.slice(0, 1).text} ${words.slice(-1).text} ${yours(words.slice(1, -1))}`;
  }
  if (rest && opening.ends(AUXILIARY)) return toSecondPerson(words);
  // In "what makes people happy", they are not the subject.
  const isObject = opening.has(`${AUXILIARY}|make|say|show|if|that|gets|keeps|helps|stops|to|for`);
  if (rest && (!isObject || opening.starts('which of'))) return inverted(opening.text, rest);

  const isDirect = words.starts(`which|whose, ${WH} #Adverb? #Verb|be, ${WH} #Word ${AUXILIARY}`);
  return `${isDirect && !words.ends('be') ? '' : 'tell us '}${aboutThem(words)}`;
}

/** In "what annoys them", those who answer are the object. */
function aboutThem(words: Phrase): string {
  if (words.has('they|you')) return yours(words);
  return yours(words).replace(/\b(?:them|(?<=(?:to|for) )people$)\b/, 'you');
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
  // "Anyone reads" becomes "you read".
  const at = rest.starts('#Adverb|still') ? 1 : 0;
  const word = rest.words[at];
  if (!verb && word && [`${word.names[1]}s`, 'has'].includes(word.key)) {
    rest.words[at] = { ...word, text: ` ${word.names[1]}` };
  }
  // "Why don't you", but "why do you not".
  const negation = /^n['’]?t\b/.test(rest.text) ? rest.lead('not')!.text : '';
  return `${opening} ${forYou(verb?.words[0]!.key ?? 'do')}${negation} you ${yours(rest)}`;
}

/** The form of an auxiliary verb that goes with "you". */
function forYou(verb: string): string {
  return VERBS.get(verb.toLowerCase()) ?? verb;
}
