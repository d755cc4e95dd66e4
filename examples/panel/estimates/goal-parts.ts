import { clausesOf, type Clause } from '../../shared/reading/clauses.js';
import {
  GREETING,
  HEADING,
  OPENING,
  PLEASE,
  THANKS,
  WISH,
} from '../../shared/reading/courtesies.js';
import { isRemark } from '../../shared/reading/understand.js';
import { Phrase } from '../../shared/reading/phrase.js';
import {
  AUXILIARY,
  HOW_MANY,
  PEOPLE,
  toDirectSpeech,
  toSecondPerson,
  WH,
} from './direct-speech.js';
import { endsInItem, itemsOf } from './options.js';
import { ASIDE, FRAME, FRAMED, KINDS, THINGS } from './things.js';
import { OR, typeOfWording } from './wording.js';

const SETTING = `#Crowd|#Deadline, ${Object.values(KINDS).join()}`;
const OPTIONS = `with|use? the|these|our|my? answer? options|choices|candidates|contenders|shortlist be?, choose|pick from|between, between|compare, out? of, items,
  i|we ca|can not decide|choose between, i|we be torn|deciding|choosing between, offer|give them?`;
/** How a second question or an instruction begins. */
const ANOTHER = `${WH}|if|${AUXILIARY} they|you|people|so, whether|why, #Word me|us, email|e-mail|send|tell|show|give|let the, only|just ask`;
/** "Ratings of the menu" asks people to rate it, and "their favourite bread" what that is. */
const IMPLIED = {
  'what do you think of':
    'their|some? honest|open|open-ended? feedback|thought|opinion|view|reaction on|about|of|to',
  rate: 'a? #Word? rating|ratings|score of|for|on',
  rank: '[a, what be your]? #Word? ranking|rankings of|for, a ranked list of, rank-order|prioritise|prioritize',
  'choose between': 'decide|vote? between',
  'suggest ideas for': 'their|some? idea|suggestion|tip|advice for|on',
  'what is your favourite': 'their? favourite',
  'what is your favorite': 'their? favorite',
  'how satisfied are you with': 'their|customer? satisfaction with',
  'which is the best': 'the? best',
  'which is the most popular': 'the most popular',
  'what is your preferred': 'their preferred',
  'do you have any other': 'any other',
};

/** A goal, sorted into what it says. Every word ends up in one of these, apart from courtesies. */
export class GoalParts {
  /** The question as it was written, and as it is put to people. */
  question?: { readonly said: Phrase; readonly wording: Phrase };
  /** Each is a list of options, or one option on a line of its own. */
  readonly lists: { readonly words: Phrase; readonly isLine: boolean }[] = [];
  /** The words that say that something is to be asked, of how many, and how. */
  readonly frame = new Phrase();
  readonly remarks: string[] = [];
  readonly unread: string[] = [];

  constructor(goal: string) {
    const clauses = clausesOf(goal, THINGS, opens);
    for (const [index, { words, joint }] of clauses.entries()) {
      const { text } = words;
      if (joint.has('(') || !words.has('(')) words.trim(')', ')');
      if (this.takeAside(words)) continue;
      const isListed = !words.has('#Crowd') && !words.starts(ANOTHER);
      const isLine =
        joint.words.some(({ key }) => key === '\n') ||
        joint.is(';') ||
        !!clauses[index + 1]?.joint.is(';');
      const mayBeList = isListed && (isLine || words.has(`${OR}|#Comma`));
      const isFramed = !(this.question && mayBeList) && this.takeFrame(words);
      if (!this.question && words.is('#Quoted'))
        clauses.splice(index + 1, 0, ...clausesOf(words.verbatim(), THINGS, opens));
      if (words.isRead || this.takeQuestion(words, isFramed)) continue;
      if (!isLine && this.takeQuotation(words, joint)) continue;
      const isAsked =
        (words.starts(`${AUXILIARY}|${WH}`) && !words.orders('being|having|doing')) ||
        (isFramed && this.question);
      const isList =
        isListed && !isAsked && itemsOf(words).length > 1 && (words.has(OR) || !joint.is('#Comma'));
      if (this.question && isLine && clauses[index + 1]?.joint.starts('?|!'))
        words.words.push(clauses[index + 1]!.joint.words[0]!);
      if (this.question && isListed && isLine) this.lists.push({ words, isLine });
      else if (
        isRemark(words) &&
        !words.starts(OPTIONS) &&
        !(this.question && isList) &&
        !words.has(`#Crowd|${PEOPLE}`)
      )
        this.remarks.push(text);
      else if (
        !this.question &&
        clauses[index + 1]?.joint.is(':') &&
        isFramed &&
        this.takeTopic(words)
      )
        continue;
      else if (isList) this.lists.push({ words: offeredIn(words), isLine: false });
      else this.unread.push(text);
    }
  }

  private takeAside(words: Phrase): boolean {
    if (
      words.is(
        `${OPENING}, ${HEADING}, ${OPTIONS}, type|text|format|goal|sample, thanks for the last one`,
      )
    )
      return true;
    const isQuestion =
      !this.question &&
      words
        .slice()
        .trim(FRAME)
        .starts('rank|rate|pick|choose one|it|this|them|the, tick|select any that you');
    const sized = words.is('ask #Number') ? wordsOf(`${words.text} people`) : words;
    const taken =
      isAside(sized) && !isQuestion
        ? sized
        : (words.take('(? #Many )?') ?? (this.question && words.lead('one or more')));
    this.frame.words.push(...(taken?.words ?? []));
    return taken === sized || words.isRead;
  }

  /** In 'Finish this sentence: "I wish…"', the quotation is part of the question. */
  private takeQuotation(words: Phrase, joint: Phrase): boolean {
    const fits = joint.is(':') && words.is('#Quoted, #Capital') && this.lists.length === 0;
    return fits && !!this.question?.wording.words.push(...joint.words, ...words.words);
  }

  /** In "test two names on 100 people:", what is not the number of people only names the subject. */
  private takeTopic(words: Phrase): boolean {
    const size = words.trail('with|on|among #Crowd');
    this.frame.words.push(...(size?.words ?? []));
    return (
      (!!size || words.starts('the|this|these|our|my')) &&
      !words.has(`#Crowd|${PEOPLE}|who|in|from`) &&
      this.remarks.push(words.text) > 0
    );
  }

  private takeFrame(words: Phrase): boolean {
    const isQuestion =
      'has|had|did|does, have you|we|your, have people #PastTense, check all|any|it|every, would you like|want|need|love|have|get|let, tell us about';
    words.trim(`${PLEASE}, ${GREETING}, just|so|now, i would be grateful if you could`);
    if (!words.starts(FRAMED) || words.starts(isQuestion)) return false;
    for (
      let more;
      !words.starts('from #Adjective|most|least|best, on a #Scale|scale, check all|every') &&
      (more = words.lead(FRAME));
    ) {
      const isParticular =
        words.starts('in|at|aged|over|under|from|with|who|that') &&
        !words.starts('who they|their|the|is|should|would, with the options');
      if (more.slice(-1).is(`#Crowd|${PEOPLE}`) && isParticular)
        this.unread.push(`${more.text} ${words.text}`);
      this.frame.words.push(...more.words);
    }
    this.frame.words.push(...(words.take('from #Crowd')?.words ?? []));
    return true;
  }

  private takeQuestion(given: Phrase, isFramed: boolean): boolean {
    if (this.question) return false;
    // In "20 ideas for a name", the number of people has taken the noun.
    const noun = /(?:idea|suggestion|tip|rating|ranking|opinion|thought)s(?= \w+$|$)/.exec(
      this.frame.text,
    )?.[0];
    const rest =
      noun && !typeOfWording(given)
        ? new Phrase(`${noun} ${/^rank/.test(noun) ? 'of' : 'on'} ${given.text}`)
        : given.slice();
    const [verb] = Object.entries(IMPLIED).find(([, terms]) => rest.lead(terms)) ?? [];
    const said = verb ? wordsOf(`${verb} ${rest.text}`) : given;
    const isReported = isFramed || said.starts(`whether, ${HOW_MANY} #Crowd|${PEOPLE}`);
    // "I want to do some research" asks nothing.
    if (said.starts("'s") || (said.starts(AUXILIARY) && this.frame.slice(-1).is('to') && isFramed))
      return false;
    if (!typeOfWording(said) && !(isReported && said.starts('whether|if'))) return false;
    const wording = wordsOf(isReported ? toDirectSpeech(said) : toSecondPerson(said));
    // A number of people that has become "you" is the number to ask.
    if (!wording.has('#Crowd'))
      this.frame.words.push(...(said.slice().take('#Crowd')?.words ?? []));
    this.question = { said, wording };
    return true;
  }
}

function isAside(words: Phrase): boolean {
  return (
    words.has(`${SETTING}, ${PLEASE}, ${THANKS}, multiple choice`) &&
    words.slice().trim(ASIDE).isRead
  );
}

function opens({ words, joint }: Clause, before: Phrase): boolean {
  const isItem = words.is('#Capital') && joint.is('#Comma') && !words.is(PLEASE);
  if ((isAside(words) && !isItem) || before.is(OPENING) || joint.has(':|then')) return true;
  if (isAside(before) && !before.starts('out of, on a, #Scale')) return true;
  if (joint.has('(')) return words.slice(-1).is(')') ? words.has(`${OR}|#Comma`) : !words.has(')');
  if (joint.has('and'))
    return (
      words.starts(`also? [${ANOTHER}, ${WH}], offer|allow|another`) ||
      (isRemark(before, true) && words.starts(`${WISH} to ask|know|find`))
    );
  if (isRemark(before) && !before.starts(FRAMED) && words.starts(`${FRAMED}, ${WH}`)) return true;
  if (
    !joint.is('#Comma|-') ||
    (before.starts('out? of') && !words.starts('which')) ||
    words.is('if any')
  )
    return false;
  if (words.starts('which')) return before.has(OR) || before.starts('between');
  if (joint.is('-') && typeOfWording(before) && !words.starts('#Number')) return true;
  const isAsked =
    before.has(WH) &&
    before.has('#Verb|be') &&
    !before.has(`between|among|${OR}, #Comma #Word #Comma`);
  const goesOn =
    words.starts(
      `${WH}|${AUXILIARY}|if|by|from|#Scale|pick|choose, best|favourite|highest first`,
    ) ||
    (words.starts('in|on') && !words.has(OR));
  return isAsked && !goesOn && !endsInItem(before, words);
}

/** In "I am torn between tea and coffee for breakfast", the last words are no part of an option. */
function offeredIn(list: Phrase): Phrase {
  if (list.lead(OPTIONS)?.has('between')) list.cut('for|as a|an|the|our|my')?.verbatim();
  return list.trim('of', 'to choose|pick from, as the? options');
}

function wordsOf(text: string): Phrase {
  const clauses = clausesOf(text, THINGS, () => false);
  return new Phrase(clauses.flatMap(({ joint, words }) => [...joint.words, ...words.words]));
}
