// A reading is checked against cues in the goal, because a wrong draft is worse than none.

import { Phrase } from '../../shared/reading/phrase.js';
import { hasOptions, MOST_PEOPLE, type QuestionType } from '../questions/question.js';
import { kindsIn } from './frame.js';
import { optionsWithin } from './options.js';
import { ANSWERS, AUXILIARY, PEOPLE, PICK, WH } from './vocabulary.js';
import { coreOf } from './wording.js';

/** What was made of a goal. */
export interface Reading {
  readonly goal: string;
  readonly frame: Phrase;
  readonly question: Phrase;
  readonly sequels: Phrase[];
  readonly type: QuestionType;
  readonly items: Phrase[];
}

/** The agent's own affairs, as in "Can you cancel my question?" */
const FOR_THE_AGENT = `my|our|the|that|this|an|each|per #Word? poll|survey|results|link,
  my|our|the|an|each|per answer|response|data,
  my|the|this|that last|latest|same? question, my #Word? question|balance|account|response,
  credits|templates|refund|task|api|polls|respondents|pricing|anonymous, who|that answer,
  do you support|handle #Word? questions|languages|images, how do|should i, i should? ask,
  can|could|may i, questions can|do you, do it|that again, be it done|finished|ready,
  answered|responded|answers|responses so|yet, how much? do this|it work|cost,
  can|could you please? [cancel|stop|close|show|list|send|give|help|check,
    create|export|delete|translate|summarise|summarize|generate|draft, #Word me|this]`;
const POLLING = 'question|survey|poll|sample|options|margin|#Crowd|fail, number of people';
const SMALL_TALK = `what time be it, what be the weather like? today?, how long will it take,
  what else? can|do you do, what #Word do you support, who|how|what be you today|doing?,
  be you [a|an|the bot|robot|ai|human|agent, a real person, there|real|working|online]`;
const OF_OTHERS = `#Actor|#Demonym|#Plural|kids|teenagers over|under|in|from? #Number|#Place? would?
    prefer|rather|think|want|dislike|enjoy|love|like|buy|pay|feel|use|say|eat|try|know|own|choose,
  be #Plural worried|satisfied|happy|interested|aware, how #Word be #Word with|about their,
  do|would|will|can|could|whether #Number #Word? #Word? #Plural`;
const PICKED = 'do|would|will|can|have you in|from|aged|who|over|under|with|living';
/** Nobody can be held to a number of picks, or rate several things at once. */
const TOO_FINE = `${PICK}|top|which|favourite [up to, exactly|any|your|their|the best|top?,
    at least|most, no more than]? two|three|four|five|2|3|4|5, ${PICK} a couple|few,
  rate these|each|them|both, separately, and your|their favourite|favorite|age|name,
  and #Word the results|answers|link|responses`;
const NO_OPTION = `etc|e.g|eg|tbd|others|whatever|whether|=|#Crowd|#Deadline|randomise|randomize,
  so on, such as, for example, a few|couple, maybe|max #Number, this|that|other one, one i|we,
  add a|an other|option, close|make|keep it|this, in your opinion|view, if you|any|so|possible,
  the results|link|poll|survey|answers|options, ask|only ${PEOPLE}|ask|for, shuffle the|them,
  ${PEOPLE}|${ANSWERS} should|must|only, be honest|brief|specific, email|send|tell|give me|us`;
const INSTRUCTION = `${PEOPLE}|answer|response|options|ask|results|only|poll|survey|excluding,
  except|anonymous|anonymously|several|multiple|choices, max #Number`;
const OTHER_SCALE = `from|between #Word|#Number to|and #Number, #Number to|-|and #Number,
  out of #Number, #Number (|=, scale of|from #Number, #Number -? point, ten-point|seven-point`;

/** Whether words that name no people and no options are meant for the agent itself. */
export function isForTheAgent(question: Phrase, goal: string): boolean {
  const words = new Phrase(goal);
  const isOwn = words.has('i|me|my') && !words.has(`${PEOPLE}|anyone|they|between`);
  const isFavour = question.starts('can|could|will you, tell us about');
  const isOfThem = question.has('you|your, should|am i') && !isFavour;
  const isOfPolls = isOwn || question.has(POLLING);
  return (isOfPolls && !isOfThem) || question.has(FOR_THE_AGENT) || question.is(SMALL_TALK);
}

export function isInDoubt(reading: Reading): boolean {
  const checks = [miscounts, picksItsPeople, asksTooMuch, isUnsound, missesItsKind, hasOddOptions];
  return checks.some((check) => check(reading));
}

/** Whether the number of people or the deadline is given twice, misplaced or out of reach. */
function miscounts({ frame, question }: Reading): boolean {
  const sizes = new Set(frame.values('#Crowd'));
  const isStray = question.has('#Crowd') && !question.has('for|than #Crowd, #Noun of #Crowd');
  const isTwice = sizes.size > 1 || frame.values('#Deadline').length > 1;
  return isTwice || isStray || question.has('another #Number') || Math.max(...sizes) > MOST_PEOPLE;
}

/** Whoever has the link answers, so "Do men prefer tea?" cannot be asked. */
function picksItsPeople({ question }: Reading): boolean {
  // "Have nurses describe it" is an order, and "Have prices risen?" is not.
  const isOrder =
    /^have /i.test(question.text) && !question.has('you|we|been|#PastTense|#Participle');
  return isOrder || question.has(PICKED) || (question.has(OF_OTHERS) && !question.has('you|your'));
}

function asksTooMuch({ question, sequels, type }: Reading): boolean {
  const [sequel, another] = sequels;
  const leadsOn = question.has('this|following|agree|agreement|true|sentence|statement');
  const fitsSequel = !sequel || (sequel.is('why') ? type === 'free_text' : leadsOn);
  const ratesSeveral = question.has('rate') && optionsWithin(question).length > 1;
  const hasOtherEnds =
    question.has(OTHER_SCALE) || /(?:[-+]\d+|\b[A-F]) to |\d ?%$/.test(question.text);
  const isOtherScale = type === 'scale' && (hasOtherEnds || ratesSeveral);
  return !!another || !fitsSequel || isOtherScale || question.has(TOO_FINE);
}

/** Whether the question breaks off, points at what people cannot see, or holds an instruction. */
function isUnsound({ question }: Reading): boolean {
  const [, aside] = coreOf(question).around('#Comma but?, (|but');
  return (
    question.ends('whether|if|the|a|an|and|or|your|their, explain why') ||
    question.starts(`${AUXILIARY} not #Verb, who [#Word]* whether|if`) ||
    question.is(`${AUXILIARY} you do?`) ||
    question.has('attached|attachment|#Address, i sent|mentioned|uploaded') ||
    !!aside?.has(INSTRUCTION) ||
    !!aside?.starts(`${WH} you, not|${PICK}`)
  );
}

/** Whether the goal names another kind of answer too, perhaps within its question or an option. */
function missesItsKind({ goal, frame, question, items, type }: Reading): boolean {
  const saysMany = Phrase.of(question, ...items).has(`${PICK}|allow #Many|several|multiple|all`);
  const wantsAll = type === 'single_choice' && question.starts('list|name all|every, what be all');
  const hidesList = question.has('#Comma #Word #Word? #Comma #Word #Word? #Comma');
  return (
    kindsIn(frame).length > 1 ||
    (type !== 'ranking' && /\brank|order these/i.test(goal)) ||
    (type !== 'multiple_choice' && saysMany) ||
    (!hasOptions(type) && hidesList) ||
    wantsAll
  );
}

/** Whether there are options where none belong, or one is an instruction or a placeholder. */
function hasOddOptions({ goal, frame, items, type }: Reading): boolean {
  const isOdd = (item: Phrase): boolean =>
    /^(?:|more|\[.*)$/.test(item.text) ||
    item.has(`${TOO_FINE}, ${NO_OPTION}, ${WH} ${AUXILIARY}, #Many`);
  if (items.length > 0 && /(?:\.\.\.|…)$/.test(goal)) return true;
  const takesThem = hasOptions(type) && !kindsIn(frame).includes('yes_no');
  return takesThem ? items.length === 1 || items.some(isOdd) : items.length > 0;
}
