import type { Phrase } from '../../shared/reading/phrase.js';
import { TITLE_SECONDS } from '../editing/commands.js';
import { takeRanges } from './things.js';
import { ADD, CAPTIONS, type Rule } from './vocabulary.js';

const TITLE = `[opening|intro|new|on-screen|overlay]* title|text|heading|headline|words|retitle
  card|text|overlay|screen?, new one, with one`;
const SAYING = '[that|which, so that? it]? say|read, call|titled, with the text|words, :';
const AMEND = 'change|rename|update|replace|edit|swap|reword|fix|correct|retitle|switch|amend';
const REWORD = `${AMEND} out? the|it|that|my|title|#Quoted|current, should say|read|be,
  title be? should|${AMEND}, set|make the? title to|say|read|#Quoted, title to say|read`;
const AT_START = 'at|to|on the very? start|beginning|front, open|start|begin it|the? video? with';
const AT_END = `at|to|on the very? end, closing|ending|end|outro title|card|text,
  end|finish|close it|the? video? with`;
const AT_TIME = 'starting? at|from #Time, #Time in|into, #Time before the end';
const UNCLEAR = `throughout|whole|entire|play, every|in #Time, ${AMEND} the closing|ending|end`;
/** An unquoted title with one of these runs on into a look, a place or another request. */
const RUNS_ON = `#Time|#Range|#Comma|and|but|so|then|.|font|letters|speed|volume|silence|${CAPTIONS},
  at|in|on the top|bottom|middle|centre|center|corner|left|right, when|while|where|halfway|near,
  at|on|in|to|with|over a|an|the|my, in english|french|german|spanish,
  in red|blue|green|yellow|white|black|bold|italic|italics|capitals|caps`;
/** "Saying my name" describes the words, and does not give them. */
const DESCRIBED = /^(?:my|our|the|his|her|their|what|who|how|something|today's|it) /;

/** Takes a title that has no quotation marks. It runs to the end, or to where its timing is. */
function takeDictated(clause: Phrase): string | undefined {
  const isDictated = clause.has(`${SAYING}, title card|it? to? #Capital`);
  if (!isDictated || clause.has('title i')) return undefined;
  const words = clause.cut(clause.has(SAYING) ? SAYING : 'title card|it? to?')!;
  const timing = `${AT_START}, ${AT_END}, ${AT_TIME}, for #Time, for|during|in? #Range`;
  clause.words.push(...words.trailing(`${timing}, of|to|on the|my video, #Comma`).words);
  if (words.has(RUNS_ON) || DESCRIBED.test(words.text)) return undefined;
  return words.verbatim() || undefined;
}

/** Gives nothing if the words name two moments, or two lengths. */
function takeTiming(clause: Phrase): { at?: number; seconds?: number } | undefined {
  // "10 seconds from the end" reads as a range, but for a title it is more likely a moment.
  if (clause.has(UNCLEAR) || / from the (?:start|begin|end)/.test(clause.text)) return undefined;
  const isAtEnd = clause.take(AT_END);
  const isAtStart = !isAtEnd && clause.take(AT_START);
  const [range, another] = takeRanges(clause) ?? [];
  if (range) {
    const { start, end = start! < 0 ? 0 : undefined } = range;
    const isElsewhere = isAtEnd ? end !== 0 : isAtStart && start;
    if (another || isElsewhere || end === undefined) return undefined;
    return { at: start, seconds: end - (start ?? 0) };
  }
  const sign = clause.has('before the end') ? -1 : 1;
  const moment = isAtEnd ? undefined : clause.value(AT_TIME);
  const seconds = clause.value('#Time long?');
  return { at: isAtEnd ? -(seconds ?? TITLE_SECONDS) : moment && sign * moment, seconds };
}

export const title: Rule = (clause) => {
  const isNamed = clause.has(TITLE);
  const isPlaced = clause.has(`${AT_START}, ${AT_END}, ${AT_TIME}`);
  const isShown = isPlaced || clause.has(`${ADD}, appear, on the? screen, call it`);
  const rewords = clause.has(REWORD) && !clause.starts('add|insert');
  if (clause.has('from #Quoted to #Quoted')) clause.take('from #Quoted');
  const text = clause.value<string>('#Quoted') ?? (isNamed ? takeDictated(clause) : undefined);
  // With no word for it, a file's name is not a title.
  if (!isNamed && (!text || !isShown || /\.\w{3,4}$/.test(text))) return undefined;
  const timing = takeTiming(clause);
  clause.drop(`${ADD}, ${SAYING}, ${TITLE}, ${AMEND} out?, screen|on-screen|card|wording|up|and|.,
    last|lasting|hold|keep|leave|stay|duration`);
  if (!text) return { missing: `the title's words, as in: Add the title "Launch day"` };
  const reword = (rewords && !isPlaced && !timing?.seconds) || undefined;
  return timing && { command: 'add_title', text, ...timing, reword };
};
