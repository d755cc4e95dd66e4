import type { Action } from '../../shared/reading/understand.js';
import type { Phrase } from '../../shared/reading/phrase.js';
import type { Command } from '../editing/commands.js';
import { takeRanges } from './things.js';
import { CAPTIONS, MAKE, REMOVE, SILENCES, VIDEO } from './vocabulary.js';

/** A command, or the one thing that must be added to make it one. */
export type Meaning = Command | { readonly missing: string };

export const THE_REST = `[${REMOVE}] [the rest, everything else]`;
export const SHORTEST = `that|which? be|last|go|run? of|for|say? [longer|more|greater than, over|above|exceeding|>, at least] #Time long?,
  #Time or more|longer, minimum|min|threshold length|duration? of? #Time`;
const KEEP = `keep|retain|extract|isolate, save|take|use|want|need only|just, only|just [want|need|use, give me], give me only|just, all i|we need|want be,
  [so that?]? only? #Range should? stay|remain, a clip of just|only`;
const ORIGINAL = `[the|my|its original|raw|unedited ${VIDEO}|upload|version|state?, how it was originally]`;
const AFRESH = `start [over|again|afresh|fresh, again? from scratch], undo|revert|reset everything, give me ${ORIGINAL} back,
  [reset|revert|restore, go|take|put it? back] [everything|it, the ${VIDEO}]? back? to? ${ORIGINAL}, reset [it, the ${VIDEO}]?,
  undo|revert|reset|remove|discard|clear|scrap|drop|wipe [all of?, every] the|my|your? edit|change [made? so far]?`;
const LAST =
  '[that|this|it, that|the|my|your? [last|previous|latest, most recent]? edit|change|one|step|thing]';
const UNDO = `undo|revert|reverse ${LAST}?, take|roll|change|put ${LAST} back, take|roll back ${LAST}, go back [one|a step]?,
  undo what you just? do [last time]?, put it back the way it was before ${LAST}, ctrl z, scratch|scrap|cancel [that, that|the|my last|previous edit|change]`;

/** "Cut it out", "take it off" and "I want it gone" say the same. */
function takeRemoval(clause: Phrase): boolean {
  const verb = clause.take(REMOVE) ?? clause.lead('no');
  if (!verb) clause.take('take|edit|clean|leave|knock');
  return (clause.take('out|off|away') ?? verb) !== undefined;
}

const undo: Action<Meaning> = (clause) =>
  clause.only(AFRESH)
    ? { command: 'remove', what: 'edits' }
    : clause.only(UNDO) && { command: 'undo' };

const cutSilences: Action<Meaning> = (clause) => {
  const minSeconds = clause.value(SHORTEST);
  if (!clause.take(SILENCES)) return undefined;
  clause.take('tighten|shorten|clean|tidy up? it|this|the|things? video? up? by, jump|auto');
  const implies = clause.take('clean|tighten up, jump-cut|auto-cut, [there be]? too much|many');
  if (!implies && !takeRemoval(clause)) return undefined;
  clause.drop(`those|awkward|long|unnecessary|automatically, between the|my? sentence|word|line`);
  if (minSeconds) clause.drop('only');
  return { command: 'cut_silences', minSeconds };
};

const removeLettering: Action<Meaning> = (clause) => {
  const what = clause.choose({ captions: CAPTIONS, titles: 'old? title card|text|overlay?' });
  return what && takeRemoval(clause) && { command: 'remove', what };
};

const keep: Action<Meaning> = (clause) => {
  // "Remove all but this" keeps it, and "keep all but this" removes it.
  const excepted = clause.take('all|everything [but|except for?, apart from, outside of?]');
  const keeps = excepted
    ? clause.lead(`keep, ${REMOVE}`)
    : clause.has(`${KEEP}, #Range only`) || clause.starts('only|just');
  const isWithin =
    clause.starts(`trim it|this|the|my ${VIDEO}? #Range`) && / (?:from|between) /.test(clause.text);
  const shortens =
    !keeps &&
    !clause.has('#Ratio|9:16') &&
    clause.lead('trim|cut|shorten|clip|limit') &&
    (isWithin || clause.take('down? to'));
  const end = shortens ? clause.value('#Time') : undefined;
  const ranges = end ? [{ end }] : (keeps || shortens) && takeRanges(clause);
  clause.drop(
    `${KEEP}, only|what|i|we|stay|remain|save|take, and? ${THE_REST}, trim it|the? ${VIDEO}? so that?`,
  );
  const mode = typeof keeps === 'object' && keeps.is('keep') ? 'remove' : 'keep';
  return ranges && { command: 'trim', mode, ranges };
};

const startOrEnd: Action<Meaning> = (clause) => {
  clause.trim(`${MAKE}, let|to|it|this, the ${VIDEO}`);
  const verb = clause.lead('start|begin|end|stop|finish, cut [it, the video]? off');
  const moment = verb && clause.value('at|from #Time, #Time in');
  const range = verb?.is('start|begin') ? { end: moment } : { start: moment };
  return !!moment && { command: 'trim', mode: 'remove', ranges: [range] };
};

const remove: Action<Meaning> = (clause) => {
  // "Trim from 0:10 to 0:20" means "keep" to some people and "remove" to others.
  const isUnclear =
    clause.starts('trim #Range') &&
    /^\w+ (?:from|between|\S+ ?\w* ?(?:to |[-–]))/.test(clause.text);
  const takes = / off | by /.test(clause.text) && clause.lead('take|knock|shorten');
  const ranges = takeRanges(clause);
  const shortens = !ranges && clause.take('shorter|shorten');
  if (!takeRemoval(clause) && !takes && !shortens) return undefined;
  clause.drop('intro|outro|these|ranges|sections|parts');
  if (ranges && !isUnclear) return { command: 'trim', mode: 'remove', ranges };
  if (ranges) return { missing: 'whether to "keep" or to "remove" that part' };
  if (clause.take('first|opening|last|final #Number'))
    return { missing: 'the unit, as in "5 seconds"' };
  clause.drop('#Time|bit|down');
  return { missing: 'which part to cut, as in "Remove the first 5 seconds"' };
};

export const CUTTING = [undo, cutSilences, removeLettering, keep, startOrEnd, remove];
