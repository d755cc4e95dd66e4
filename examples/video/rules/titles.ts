import type { Phrase } from '../../shared/reading/phrase.js';
import { TITLE_SECONDS } from '../editing/commands.js';
import { takeRanges } from './things.js';
import { ADD, CAPTIONS, type Rule } from './vocabulary.js';

const TITLE = `[opening|intro|new|on-screen|overlay]* title|text|heading|headline|words|retitle
  card|text|overlay|screen?, new one`;
const SAYING = '[that|which, so that? it]? say|read, call|titled, with the text|words, :';
const AMEND = 'change|rename|update|replace|edit|swap|reword|fix|correct|retitle|switch';
const REWORD = `${AMEND} out? the|it|that|my|title|#Quoted, title should, title be? ${AMEND},
  set|make the? title to|say|read|#Quoted, title to say|read`;
const AT_START = 'at|to|on the very? start|beginning|front, open|start|begin it|the? video? with';
const AT_END = `at|to|on the very? end, closing|ending|end|outro title|card|text,
  end|finish|close it|the? video? with`;
const AT_TIME = 'starting? at|from|to about|around? #Time, #Time in|into';
const LENGTH = '[and hold|keep|leave it up?]? for|lasting about? #Time, #Time long, a|an #Time';
const TIMING = `[${AT_START}, ${AT_END}, ${AT_TIME}, for #Time, for|during|in? #Range,
  of|to|on|onto|for the|my|this video|clip]*`;
/** An unquoted title with one of these runs on into a look, a place or another request. */
const RUNS_ON = `#Time|#Range|#Factor|#Comma|font|letters|speed|volume|${CAPTIONS}|top|bottom,
  and|but|so|or|if|when|while|where|until|after|before|during|at|on|onto|in|into|with|over|near,
  across|through|throughout|halfway|using|like|instead|bold|arial|english|spanish|french|german,
  to|for|from a|an|the|my|everything`;
/** "Saying my name" and "the title Sam sent" describe the words, and do not give them. */
const DESCRIBED = /^(?:I|my|y?our|the|his|her|what|who|how|\w+thing|it|same)\b| sent | [a-z]+ed$/;

/** Takes a title that has no quotation marks. It runs to the end, or to where its timing is. */
function takeDictated(clause: Phrase): string | undefined {
  const [before, words] = clause.around(clause.has(SAYING) ? SAYING : `[${TITLE}] it? to?`);
  if (!words || !(clause.has(SAYING) || words.starts('#Capital'))) return undefined;
  clause.words.splice(before.length, Infinity, ...(words.trail(TIMING)?.words ?? []));
  return words.has(RUNS_ON) || DESCRIBED.test(words.text) ? undefined : words.verbatim();
}

/** Gives nothing if the words name two moments, or no end. */
function takeTiming(clause: Phrase): { at?: number; seconds?: number } | undefined {
  // "10 seconds from the end" reads as a range, but for a title it is more likely a moment.
  if (/through|across|whole|entire| from the (?:start|end)/.test(clause.text)) return undefined;
  const place = clause.choose({ end: AT_END, start: AT_START });
  const [range, another] = takeRanges(clause) ?? [];
  if (range) {
    const { start = 0, end = start < 0 ? 0 : undefined } = range;
    const isElsewhere = place && (place === 'end' ? end : start) !== 0;
    if (another || isElsewhere || end === undefined) return undefined;
    return { at: range.start, seconds: end - start };
  }
  const moment = place ? undefined : clause.value(AT_TIME);
  const seconds = clause.value(LENGTH);
  return { at: place === 'end' ? -(seconds ?? TITLE_SECONDS) : moment, seconds };
}

export const title: Rule = (clause) => {
  const isNamed = clause.has(TITLE);
  const isPlaced = clause.has(`${AT_START}, ${AT_END}, ${AT_TIME}`);
  const isShown = isPlaced || clause.has(`${ADD}, appear, on the? screen, call it`);
  const rewords = clause.has(REWORD) && !isPlaced && !clause.has('add|insert|#Time|#Range');
  const text = clause.value<string>('#Quoted') ?? (isNamed ? takeDictated(clause) : undefined);
  // With no word for it, a file's name is not a title.
  if (!isNamed && (!text || !isShown || /\.\w{3,4}$/.test(text))) return undefined;
  const timing = takeTiming(clause);
  clause.drop(`${ADD}, ${SAYING}, ${TITLE}, ${AMEND} out?, screen|on-screen|card|up|wording`);
  if (!text) return { missing: `the title's words, as in: Add the title "Launch day"` };
  return timing && { command: 'add_title', text, ...timing, reword: rewords || undefined };
};
