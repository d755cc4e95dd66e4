import type { Range } from '../editing/commands.js';
import { takeRanges } from './things.js';
import { CAPTIONS, MAKE, PART, REMOVE, SILENCES, takeRemoval, VIDEO } from './vocabulary.js';
import type { Meaning, Rule } from './vocabulary.js';

const IT = `[it|this, the|my|this? whole? ${VIDEO}]`;
const SHORTEST = `that|which? [be|last|go|run on?]? of|for? [longer|more than, over|above|exceed|>,
  at least] #Time long?, that|which? be|last? #Time [or|and more|longer|over|up|above, +],
  minimum|min|threshold length|duration|pause|gap? of|:? #Time`;
const KEEP = `keep|retain|extract|isolate, save|take|use|want|need|leave only|just, should? remain,
  only|just want|need|use|give me?, give me only|just, all i|we need|want be, should stay,
  a clip of|from, cut me? a clip`;
const THE_REST = `and? [[${REMOVE}] out|off? [the rest, everything else], nothing else|more]`;
const ORIGINAL = `the|my|its untouched|raw? original|raw|unedited ${VIDEO}|upload|version|state?`;
const AFRESH = `start [over|again|afresh|fresh, again|over? from scratch], give me ${ORIGINAL} back,
  [reset|revert|restore, go|take|put?] everything? ${IT}? back? to? ${ORIGINAL},
  undo|revert|reset [everything, it all] [you|we|i have? do]? [so far]?, reset ${IT}?,
  [undo|revert|reset, ${REMOVE}] [all of? the|my|your?, the|my|your] edits|changes
  [you|we|i have?]? made? [so far]?, [undo|revert, ${REMOVE}] every single? edit|change`;
const LATEST = 'that|the|my|your? [last|previous|latest, most recent]';
const LAST = `[that|this|it, what|whatever you just? do [last time?]?,
  [${LATEST}, that|the] edit|change|one|step|thing|action [you|i do|make]?]`;
const UNDO = `undo|revert ${LAST}?, take|roll|change|put ${LAST} back, take|roll back ${LAST},
  go|step back [one|a step]?, scratch|scrap|cancel|reverse that,
  [put|change it, go] back to? [the way, how] it was before?, reverse what you just? do,
  [cancel|reverse, ${REMOVE}] ${LATEST} edit|change`;
const SPAN = /\d\w* (?:\w+ )?(?:to|until|till|through) |\d\w* ?[-–] ?\d|between/;

function trim(mode: 'keep' | 'remove', ranges?: Range[]): Meaning | undefined {
  return ranges && { command: 'trim', mode, ranges };
}

const takeBack: Rule = (clause) => {
  if (clause.only(AFRESH)) return { command: 'remove', what: 'edits' };
  // "The last changes" may be more than one task's.
  return !clause.has('edits|changes|steps') && clause.only(UNDO) && { command: 'undo' };
};

const silences: Rule = (clause) => {
  const minSeconds = clause.value(SHORTEST);
  // "The quiet part" is one that the writer has in mind, and not all of them.
  if (/(?:the|this|that) (?:silent|quiet|empty) \w*[^s\W]\b/.test(clause.text)) return undefined;
  const pauses = clause.take(SILENCES);
  const tidies = clause.take('clean|tighten|tidy up?, jump-cut|jumpcut|auto-cut');
  clause.drop(`those|awkward|long|unnecessary|automatically|jump|auto|up|big,
    detect|find and?, between the|my? sentence|word|line, ${minSeconds ? 'only' : ''}`);
  return pauses && (takeRemoval(clause) || tidies) && { command: 'cut_silences', minSeconds };
};

const removeText: Rule = (clause) => {
  const what = clause.choose({ captions: CAPTIONS, titles: 'old? title card|text|overlay?' });
  return what && takeRemoval(clause) && { command: 'remove', what };
};

/** "Remove all but this" keeps it, and "keep all but this" removes it. */
const allBut: Rule = (clause) => {
  const ranges = clause.value<Range[]>('#Others');
  return clause.take('keep') ? trim('remove', ranges) : takeRemoval(clause) && trim('keep', ranges);
};

const keep: Rule = (clause) => {
  const keeps = clause.has(`${KEEP}, #Range only`) || clause.starts('only|just');
  const ranges = takeRanges(clause);
  clause.drop(`trim|cut ${IT} so that?, ${KEEP}, ${THE_REST}`).drop('only|what|i|we');
  return keeps && trim('keep', ranges);
};

/** "Cut it down to a minute" and "trim the video from 2 to 8 seconds" name what stays. */
const cutTo: Rule = (clause) => {
  const isWithin = /^trim (?:it|the \w+) (?:from|between) /i.test(clause.text);
  const verb = clause.lead('trim|cut|shorten|limit');
  const to = clause.take('down? to');
  if (!verb || !(to || isWithin) || clause.has('9:16')) return undefined;
  const end = clause.drop(`only, ${THE_REST}`).value('#Time');
  return trim('keep', end ? [{ end }] : takeRanges(clause));
};

const startOrEnd: Rule = (clause) => {
  const verb = clause.trim(`${MAKE}, to|it, the ${VIDEO}`).lead('start|begin|end|stop|finish');
  const moment = clause.value('at|from #Time, #Time in');
  if (!verb || !moment) return undefined;
  return trim('remove', [verb.is('start|begin') ? { end: moment } : { start: moment }]);
};

const remove: Rule = (clause) => {
  // "Trim from 0:10 to 0:20" means "keep" to some people and "remove" to others.
  const trims = clause.starts('trim [it, the video]? #Range') && !clause.has('out|off');
  const isUnclear = trims && SPAN.test(clause.text);
  const takesOff = / (?:off|by) /.test(clause.text) && clause.lead('take|knock|clip|shorten');
  const ranges = takeRanges(clause);
  if (!takeRemoval(clause) && !takesOff) return undefined;
  clause.drop(`only|intro|outro|these|following|${PART}`);
  if (!ranges) return { missing: 'which part to cut, as in "Remove the first 5 seconds"' };
  if (isUnclear) return { missing: 'whether to "keep" or to "remove" that part' };
  return trim('remove', ranges);
};

export const CUTTING = [takeBack, silences, removeText, allBut, keep, cutTo, startOrEnd, remove];
