// What cannot be asked, although it has the shape of a question.

import { Phrase } from '../../shared/reading/phrase.js';
import { hasOptions, type QuestionType } from '../questions/question.js';
import { itemsOf } from './options.js';
import { ANSWERS, AUXILIARY, GROUPS, OR, PEOPLE, PICK, WH } from './vocabulary.js';
import { coreOf, isYesOrNo } from './wording.js';

/** The agent's own affairs, as in "Can you cancel my question?" */
const FOR_THE_AGENT = `me|my|poll|survey|results|credits|templates|refund|task|api|bot, #Crowd enough,
  respondents|anonymous|pricing|sample, a|the|my|this|that|per|each last|same? question|link,
  the|an|each|per answer|response|data, do|can|could|may|should i, i be, you support questions|languages,
  questions can you, who|that|nobody|anyone answer|voted, can|could you #Word it|that|this,
 
  answered|responded|answers|responses so|yet, be it done|finished|ready, do this|it work|cost,
  can|could you please? cancel|stop|close|show|list|send|check|create|export|delete|translate`;
const SMALL_TALK = 'what time be it, what else? can|do you do, who|how|what be you today|doing?';
/** Whoever has the link answers, so "Do men prefer tea?" cannot be asked. */
const OF_OTHERS = `${GROUPS}|#Demonym|#Plural over|under|in|from? #Number|#Place? would?
    prefer|rather|think|want|dislike|enjoy|love|like|buy|pay|feel|use|say|eat|try|know|own|choose,
  be #Plural worried|satisfied|happy|interested|aware, how #Word be #Plural with|about their,
  do|would|will|can|could|whether|have #Number #Word? #Word? #Plural`;
/** Nobody can be held to a number of picks, or rate several things at once. */
const TOO_FINE = `${PICK}|top|which|favourite [up to, exactly|any|your|their|the best|top?,
    at least|most, no more than]? two|three|four|five|2|3|4|5, ${PICK} a couple|few,
  rate these|each|them|both, separately, and your|their favourite|favorite|age|name`;
const NO_QUESTION = `${TOO_FINE}, attached|attachment|#Address|#Deadline, another #Number,
  do|would|will|can|have you in|from|aged|who|over|under|with|living, by tomorrow if|whether,
  #Comma|(|but [not|only|except|excluding|${GROUPS}|${PEOPLE}|${ANSWERS}|${PICK}|ask|anonymously],
  and [#Word #Word?]? ask, and say|explain|tell|describe|comment|suggest|rank|rate|pick|choose,
  #Scale #Comma? and, and #Preposition|at? ${WH}, and #Word the results|link|answers|responses,
  #Comma in #Capital|english|spanish|french, #Comma for #Plural,
 #Comma each, ( [#Word|#Number]* allowed|optional|required|only|random, #Number credits,
  my #Word? poll|survey`;
const NO_OPTION = `${TOO_FINE}, ${WH} ${AUXILIARY}, so on, such as, for example, a few|couple, sort|kind of thing,
  etc|e.g|eg|tbd|others|whatever|whether|=|#Crowd|#Deadline|#Many|randomise|randomize|shuffle,
  any gender|age|region, ideally|preferably|please|anonymous|ask|poll|survey|results|options|answers|respondents,
  #Infinitive them|these, this|that|other one, add a|an, close|make|keep it|this, if you|any|so|possible, #Word me|us, ${WH} ${PEOPLE}`;
const OTHER_SCALE = `#Number to|-|and|(|=|%, out of #Number, scale of|from #Number, #Number -? point,
  from|between #Word to|and #Number, ten-point|seven-point|percent|percentage, a to f`;

/** Whether a question that names no people and no options is meant for the agent itself. */
export function isForTheAgent(goal: string, question: Phrase): boolean {
  const isOwn = new Phrase(goal).starts('i|my') && !question.has('you|your');
  return isOwn || question.has(FOR_THE_AGENT) || question.is(SMALL_TALK);
}

/** Whether the question picks its people, holds an instruction, or breaks off. */
export function isUnaskable(question: Phrase, type: QuestionType): boolean {
  const core = coreOf(question);
  return (
    core.has(NO_QUESTION) ||
    (core.has(OF_OTHERS) && !question.has('you|your')) ||
    (question.has('#Crowd') && !question.has('for|than #Crowd, #Noun of #Crowd')) ||
    (type === 'scale' && isOtherScale(question)) ||
    (type !== 'ranking' && question.has('rank|ranking')) ||
    (type === 'single_choice' && question.has('#Many, list|name all|every')) ||
    (!hasOptions(type) && core.has('#Comma #Word #Word? #Comma #Word #Word? #Comma')) ||
    (isYesOrNo(question) && core.has('#Comma') && !core.has('#Comma if|or|and|even|such|like')) ||
    question.starts(`do not #Verb, who [#Word]* whether|if`) ||
    question.ends('whether|if|the|a|an|and|or|your|their, explain why')
  );
}

/** Whether an item of a list is an instruction or a placeholder. */
export function isNoOption(item: Phrase): boolean {
  return /^(?:|more|mostly|really|\[.*|.* only)$/.test(item.text) || item.has(NO_OPTION);
}

/** Whether a list holds answers to the question. In "Do you like jazz? Women, mostly" it does not. */
export function mayAnswer(question: Phrase, list: Phrase, isAnnounced: boolean): boolean {
  if (isYesOrNo(question)) return list.starts('yes|no|always|never #Comma|/|or');
  if (isAnnounced || question.has('who|these|following')) return true;
  const isLimit = list.starts('not #Noun') || (list.has('#Place') && question.has('how|think'));
  const items = itemsOf(list);
  const isGroup = (item: Phrase): boolean =>
    item.has(GROUPS) || (item.ends('#Plural') && item.ends('#Actor|#Demonym'));
  return (items.length > 2 || list.has(OR)) && !isLimit && !items.some(isGroup);
}

function isOtherScale(question: Phrase): boolean {
  const [, rated] = question.around('rate|score');
  const ratesSeveral = !!rated?.has('#Noun and #Word, #Comma #Word #Word? #Comma|or|and');
  return ratesSeveral || question.has(OTHER_SCALE) || /[-+]\d+ to /.test(question.text);
}
