import { WISH } from '../../shared/reading/courtesies.js';
import type { Phrase } from '../../shared/reading/phrase.js';
import { languageNamed } from '../captions/subtitles-for.js';
import { ASPECTS, type CaptionStyle } from '../timeline/timeline.js';
import { ADD, CAPTIONS, UPRIGHT, VIDEO, type Rule } from './vocabulary.js';

const SHAPES = {
  '9:16': 'vertical|vertically|portrait|upright|9:16',
  '16:9': 'horizontal|landscape|widescreen|16:9',
  '1:1': 'square|1:1',
  '4:5': '4:5',
  '4:3': '4:3',
  original: 'original|source|reset',
};
export const SHAPE = Object.values(SHAPES).join('|');
const NO_BARS = '[no|without, do not] black? bars|pad|padding|letterbox|letterboxing';
export const CROPS = `${NO_BARS}, centre|center|crop|cropped,
  centre-crop|center-crop,
  to? fill [it, the whole? frame|screen]?, crop [rather than, instead of] pad|padding|bars`;
export const PADS = `with|add|use? black? bars|padding [on the sides, at? the? top and bottom]?,
  with black? borders, [without|no|not, do not, rather than, instead of] crop|cutting|cut|lose off?
  [anything, the sides|edges, any of the picture]? off?,
  letterbox|letterboxed|letterboxing|pillarbox|pillarboxed|pad|padded it? out?,
  keep|fit|show [the whole|full|entire picture|frame|image, everything] visible?`;
const FRAME = `reframe|reformat|resize|convert|format|aspect|ratio|frame|framing|mode|shape|shaped,
  orientation|size|dimensions|layout`;

const STYLES = {
  yellow: 'yellow',
  bold: 'bold|bold-style',
  boxed: 'boxed|box|background',
  plain: 'plain|simple',
};
const STYLE = `${Object.values(STYLES).join('|')}|white`;
/** What each style is besides, and so may be asked for with it. */
const ALSO = { yellow: 'bold', bold: 'white', boxed: 'box|black|dark|white', plain: 'plain|white' };
const OTHER_BOX = `white box|background, black|dark ${CAPTIONS}|text, to|in the background`;
const SIZES = {
  larger: 'bigger|larger|increase|enlarge, too small|tiny',
  smaller: 'smaller|decrease|reduce|shrink|small, too big|large',
};
const WANTED = `${WISH}, on|get|back`;
export const LOOK = `${STYLE}|big|large|bigger|larger|smaller`;
const OF_CAPTIONS = `${ADD}, ${CAPTIONS}, that? i|we have? just? upload, at the bottom, and|.,
  srt|vtt|file|import|uploaded|using|behind|around|words|screen|which,
  language|regular|nice|basic|clear|readable|closed|auto|automatic|automatically|auto-generated|look,
  restyle|bump|style|colour|color|size|font|text|letters, would be great|good|nice`;

const reframe: Rule = (clause) => {
  clause.take(`from ${SHAPE} to, instead of ${SHAPE}, this|my ${SHAPE} ${VIDEO}`);
  const pads = !clause.has(NO_BARS) && clause.take(PADS);
  const ratio = clause.value<string>('#Ratio');
  let aspect = ratio ? ASPECTS.find((each) => each === ratio) : clause.choose(SHAPES);
  const isFramed = clause.has(`${FRAME}, crop`);
  // "Put it on TikTok" asks for more than a shape.
  const outlet = clause.take(`on? instagram|youtube? ${UPRIGHT}`);
  if (outlet && !ratio && !outlet.starts('on')) aspect ??= '9:16';
  if (aspect) clause.drop(SHAPES[aspect]);
  clause.drop(`${pads ? PADS : CROPS}, ${FRAME},
    fit|ready|restore|revert|return|down|up|and|but|using|.`);
  if (aspect && (aspect !== 'original' || isFramed)) {
    return { command: 'reframe', aspect, fit: pads ? 'pad' : undefined };
  }
  return isFramed && { missing: 'the shape: vertical, square, widescreen, 4:5 or 4:3' };
};

function takeLook(clause: Phrase): { style?: CaptionStyle; size?: keyof typeof SIZES } {
  clause.take(`from ${STYLE} to, [instead of, rather than] ${STYLE}`);
  if (clause.has(OTHER_BOX)) return {};
  const style = clause.choose(STYLES) ?? (clause.has('white') ? 'plain' : undefined);
  if (style) clause.drop(ALSO[style]);
  const scaled = clause.take('scale|size|bump') && clause.choose({ larger: 'up', smaller: 'down' });
  const size = scaled ?? clause.choose(SIZES);
  // Bold captions are big as they are.
  const isBig = !size && clause.take('big|large') && style !== 'bold';
  return { style, size: isBig ? 'larger' : size };
}

function takeLanguage(clause: Phrase): string | undefined {
  const word = clause.words.find(({ key }) => languageNamed(key));
  return word && languageNamed(clause.take(word.key)!.text);
}

const captions: Rule = (clause) => {
  const file = clause.take('#File')?.text ?? clause.value<string>('#Quoted');
  if (file ? !/\.(?:srt|vtt)$/i.test(file) : !clause.has(CAPTIONS)) return undefined;
  const isTarget = clause.has(`behind|around|to|for the|my existing|current? ${CAPTIONS}`);
  const isAdded = clause.has(`${ADD}, use`) && !isTarget;
  const isThere = clause.has(`back|existing|restyle, the|my ${CAPTIONS}|size,
    ${CAPTIONS} should|must|size|style|be, change|switch|turn|make ${CAPTIONS}`);
  clause.take('transcribe [it|this, the video|audio|speech]?');
  const look = takeLook(clause);
  const language = takeLanguage(clause);
  const isKept = !isAdded && !file && !language;
  // "The captions" and "change the captions" do not say what is to be done with them.
  const isVague = clause.has(`the|my ${CAPTIONS}, change|style|size`) && !clause.has(WANTED);
  if (isKept && isVague && !look.style && !look.size) return undefined;
  clause.drop(OF_CAPTIONS);
  const restyle = (isKept && (!!look.size || (isThere && !!look.style))) || undefined;
  return { command: 'add_captions', ...look, language, file, restyle };
};

export const PICTURE = [captions, reframe];
