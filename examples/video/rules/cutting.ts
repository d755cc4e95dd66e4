import type { Phrase } from '../../shared/reading/phrase.js';
import type { Range } from '../editing/commands.js';
import { takeRanges } from './things.js';
import type { Meaning, Rule } from './vocabulary.js';
import { CAPTIONS, MAKE, PART, REMOVE, SILENCES, VIDEO } from './vocabulary.js';

export const THE_REST = `[${REMOVE}] out|off? [the rest, everything else], nothing else|more`;
const SHORTEST = `that|which? [be|last|go|run on?]? of|for|say? anything?
  [longer|more|greater than, over|above|exceed|>, at least] #Time long?,
  that|which? be|last? #Time [or|and more|longer|over|up|above, +],
  minimum|min|threshold length|duration|pause|gap? of|:? #Time`;
const BUT_SHORT = 'keep|leave the? short|shorter pauses|gaps alone? but?';
const KEEP = `keep|retain|extract|isolate, save|take|use|want|need|leave only|just, should? remain,
  only|just want|need|use|give me?, give me only|just, all i|we need|want be, should stay,
  hang|hold [on to, onto], a clip [of|from, out of], clip|pull out just|only`;
const ORIGINAL = `the|my|its untouched|raw? original|raw|unedited|untouched uploaded?
  ${VIDEO}|upload|version|state?, how it was originally, what i upload`;
const AFRESH = `start [over|again|afresh|fresh, again|over? from scratch],
  [give me, can i have|get, i want] [${ORIGINAL}] back, reset [it, the ${VIDEO}]?,
  [reset|revert|restore, go|take|put|get?] [everything|it, the ${VIDEO}]? back? to? [${ORIGINAL}],
  undo|revert|reset [everything, it all] [you|we|i have? do]? [so far]?,
  [undo|revert|reset, ${REMOVE}] [all of?, every single?]? the|my|your? edits|changes
  [you|we|i have?]? made? [so far, to it|this|the ${VIDEO}?]?,
  [undo|revert|reset, ${REMOVE}] every single? edit|change`;
const LAST_ONE = 'edit|change|one|step|thing|action|operation';
const LAST = `that|this|it, what|whatever you just? do [last time?]?,
  that|the|my|your? [last|previous|latest, most recent]? ${LAST_ONE} [you|i do|make]?`;
const UNDO = `undo|revert [${LAST}]?, take|roll|change|put [${LAST}] back, take|roll back [${LAST}],
  go|step back [one|a step]?, ctrl z, ctrl+z|ctrl-z, scratch|scrap|cancel|reverse that,
  [put|change it, go] back to? [the way, how] it was before?, reverse what you just? do,
  [reverse|cancel, ${REMOVE}] that|the|my|your [last|previous|latest, most recent] edit|change`;
const SPAN = /\d\w* (?:\w+ )?(?:to|until|till|through|thru) |\d\w* ?[-–] ?\d|between/;

/** "Cut it out", "take it off" and "I want it gone" say the same. */
export function takeRemoval(clause: Phrase): boolean {
  const verb = clause.take(REMOVE) ?? clause.lead('no|without|minus');
  if (!verb) clause.take('take|taken|edit|clean|leave|knock|clip|crop');
  return (clause.take('out|off|away') ?? verb) !== undefined;
}

function trim(mode: 'keep' | 'remove', ranges?: Range[]): Meaning | undefined {
  return ranges && { command: 'trim', mode, ranges };
}

const takeBack: Rule = (clause) => {
  const isAfresh = clause.is(AFRESH);
  // "The last changes" may be more than one task's.
  const isUndo = clause.is(UNDO) && !clause.has('edits|changes|steps');
  clause.only(`${AFRESH}, ${UNDO}`);
  return isAfresh ? { command: 'remove', what: 'edits' } : isUndo && { command: 'undo' };
};

const cutSilences: Rule = (clause) => {
  const minSeconds = clause.value(SHORTEST);
  const exempted = minSeconds ? clause.take(BUT_SHORT) : undefined;
  const pauses = exempted ?? clause.take(`if a|any pause|gap|silence, ${SILENCES}`);
  if (!pauses) return undefined;
  const tidies = clause.take('clean|tighten|tidy up?, jump-cut|auto-cut, too much|many');
  const removes = takeRemoval(clause);
  if (!removes && !tidies) return undefined;
  clause.drop(`those|awkward|long|unnecessary|automatically|jump|auto|up|big|little|lot|loads,
    detect|find|identify and?, between the|my? sentence|word|line`);
  if (minSeconds) clause.drop('only');
  return { command: 'cut_silences', minSeconds };
};

const removeLettering: Rule = (clause) => {
  const what = clause.choose({ captions: CAPTIONS, titles: 'old? title card|text|overlay?' });
  return what && takeRemoval(clause) && { command: 'remove', what };
};

/** "Remove all but this" keeps it, and "keep all but this" removes it. */
const allBut: Rule = (clause) => {
  const ranges = clause.value<Range[]>('#Others');
  const keeps = clause.take('keep');
  const removes = !keeps && takeRemoval(clause);
  return (keeps ?? removes) && trim(keeps ? 'remove' : 'keep', ranges);
};

const keep: Rule = (clause) => {
  const keeps = clause.has(`${KEEP}, #Range only, cut me? a clip`) || clause.starts('only|just');
  if (!keeps) return undefined;
  clause.drop(`trim|cut it|the? ${VIDEO}? so that?, cut me? a clip, ${KEEP}, and? [${THE_REST}]`);
  return trim('keep', takeRanges(clause.drop('only|what|i|we|save|take')));
};

/** "Cut it down to a minute" and "trim the video from 2 to 8 seconds" name what stays. */
const shortenTo: Rule = (clause) => {
  const trims = clause.starts('trim it|this|the|my #Word? #Range');
  const isWithin = trims && / (?:from|between) /.test(clause.text);
  const verb = clause.lead('trim|cut|shorten|clip|limit');
  const to = clause.take('down? to only?');
  if (!verb || !(to || isWithin) || clause.has('9:16')) return undefined;
  const end = clause.value('#Time');
  return trim('keep', end ? [{ end }] : takeRanges(clause));
};

const startOrEnd: Rule = (clause) => {
  clause.trim(`${MAKE}, let|to|it|this, the ${VIDEO}`);
  const verb = clause.lead('start|begin|end|stop|finish, cut [it, the video]? off');
  const moment = verb && clause.value('at|from #Time, #Time in');
  if (!verb || !moment) return undefined;
  return trim('remove', [verb.is('start|begin') ? { end: moment } : { start: moment }]);
};

const remove: Rule = (clause) => {
  // "Trim from 0:10 to 0:20" means "keep" to some people and "remove" to others.
  const trims = clause.starts('trim [it, the video]? #Range') && !clause.has('out|off');
  const isUnclear = trims && SPAN.test(clause.text);
  const takesOff = / off | by /.test(clause.text) && clause.lead('take|knock|shorten|clip');
  clause.take(`shorten it|this|the ${VIDEO}? by`);
  const ranges = takeRanges(clause);
  const shortens = !ranges && clause.take('shorter|shorten');
  const removes = takeRemoval(clause);
  if (!removes && !takesOff && !shortens) return undefined;
  clause.drop(`only|intro|outro|these|following|${PART}`);
  if (ranges && isUnclear) return { missing: 'whether to "keep" or to "remove" that part' };
  if (ranges) return trim('remove', ranges);
  const bareNumber = clause.take('first|opening|last|final #Number');
  if (bareNumber) return { missing: 'the unit, as in "5 seconds"' };
  clause.drop('#Time|down');
  return { missing: 'which part to cut, as in "Remove the first 5 seconds"' };
};

export const CUTTING = [
  ...[takeBack, cutSilences, removeLettering],
  ...[allBut, keep, shortenTo, startOrEnd, remove],
];
