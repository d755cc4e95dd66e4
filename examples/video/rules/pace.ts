import type { Action } from '../../shared/reading/understand.js';
import { Phrase } from '../../shared/reading/phrase.js';
import type { Terms } from '../../shared/reading/terms.js';
import type { Meaning } from './cutting.js';
import { takeRanges } from './things.js';
import { REMOVE, SOUND } from './vocabulary.js';

interface Setting {
  readonly command: 'change_speed' | 'change_volume';
  /** What "faster" and "louder" mean when no amount is given. */
  readonly step: number;
  readonly noun: Terms;
  /** Words that name both the setting and the way. */
  readonly ways: Record<'up' | 'down', Terms>;
  readonly example: string;
}

const WAYS = {
  up: 'up|increase|raise|boost|higher|amplify',
  down: 'down|decrease|reduce|lower|drop',
};

const SPEED: Setting = {
  command: 'change_speed',
  step: 1.25,
  noun: 'playback? speed|sped|pace|tempo|speed-up|double-speed, playback rate?, timelapse|time-lapse, slow motion, slow-mo|slo-mo',
  ways: {
    up: 'faster|quicker|accelerate|fast-forward, as fast, fast forward, too slow|slowly',
    down: 'as? slow|slower, too fast|quickly',
  },
  example: 'the speed, as in "Speed it up 1.5x"',
};
const VOLUME: Setting = {
  command: 'change_volume',
  step: 1.5,
  noun: SOUND,
  ways: {
    up: 'louder, as loud, too quiet|soft|low, not loud enough',
    down: 'quieter|softer|soften|quieten|attenuate, too|less loud',
  },
  example: 'the volume, as in "Set the volume to 80%"',
};

/** The factor in an amount, where `sign` says whether the wording goes up, down or neither way. */
function factorOf(amount: Phrase, sign: number, relative: boolean): number {
  const size = amount.slice().value('#Factor|#Share|#Decibels|#Number') ?? 1;
  if (amount.has('#Decibels')) return relative ? 10 ** ((sign * size) / 20) : NaN;
  if (!relative || sign === 0) return amount.has('by') ? NaN : size;
  if (amount.has('#Share')) return 1 + sign * size;
  // "Slow down 2x" and "slow down 0.5x" ask for the same.
  return sign < 0 ? Math.min(size, 1 / size) : size >= 1 ? size : NaN;
}

function adjust(setting: Setting, clause: Phrase): Meaning | undefined {
  const { command, step, noun, ways, example } = setting;
  const ranges = takeRanges(clause);
  const isVolume = command === 'change_volume';
  const implied = isVolume && clause.starts('turn|boost|crank|amplify');
  const plays = clause.has('play|run') && clause.has('at #Factor');
  const halves = clause.has('half as');
  const named = clause.has('slow motion') ? undefined : clause.choose(ways);
  if (!clause.take(noun) && !named && !implied && (isVolume || !plays)) return undefined;
  const way = named ?? clause.choose(WAYS);
  if (way) clause.drop(WAYS[way]);
  const sign = way === undefined ? 0 : way === 'up' && !halves ? 1 : -1;
  // A whole number could be a share of the volume or a factor.
  const bare = !isVolume || /\d\.\d|zero|\b0$/.test(clause.text) ? ', to #Number' : '';
  const scales =
    clause.starts('double|halve|triple|quadruple') ||
    (!!clause.lead('cut') && clause.has('#Factor'));
  const resets = clause.lead('reset|restore') && new Phrase('normal');
  const amount =
    clause.take(`to|at|by? #Factor|#Share|#Decibels|normal|original|regular speed?${bare}`) ??
    resets;
  clause.drop(`${noun}, crank|pump|bump|pick|knock|take|tone|return, the rest`);

  const relative = scales || (sign !== 0 && !amount?.has('to|at|normal|original|regular'));
  const factor = amount ? factorOf(amount, sign, relative) : sign ? step ** sign : NaN;
  if (Number.isNaN(factor) || (!isVolume && amount?.has('#Decibels'))) {
    clause.drop('to|by #Number');
    return { missing: example };
  }
  return { command, factor, relative, ranges };
}

const mute: Action<Meaning> = (clause) => {
  const ranges = takeRanges(clause);
  const unmutes = clause.take(
    'unmute, the? audio|sound back? on, turn|bring on|back the? audio|sound',
  );
  const mutes =
    clause.lead('silence') ?? clause.take('mute|muted, make it? silent, silent version');
  const sound = clause.take('audio|sound track?');
  const removes = sound && clause.take(`[${REMOVE}] out?, no|without|off, take out`);
  return (
    !unmutes !== !(mutes ?? removes) && {
      command: 'change_volume',
      factor: unmutes ? 1 : 0,
      relative: false,
      ranges,
    }
  );
};

export const PACE: Action<Meaning>[] = [
  mute,
  (clause) => adjust(VOLUME, clause),
  (clause) => adjust(SPEED, clause),
];
