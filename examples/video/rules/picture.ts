import { WISH } from '../../shared/reading/courtesies.js';
import type { Action } from '../../shared/reading/understand.js';
import { languageNamed } from '../captions/languages.js';
import { TITLE_SECONDS } from '../editing/commands.js';
import { ASPECTS } from '../timeline/timeline.js';
import type { Meaning } from './cutting.js';
import { takeRanges } from './things.js';
import { ADD, CAPTIONS, MAKE, UPRIGHT } from './vocabulary.js';

const SHAPES = {
  '9:16': 'vertical|vertically|portrait|9:16',
  '16:9': 'horizontal|landscape|widescreen|16:9',
  '1:1': 'square|1:1',
  '4:5': '4:5',
  '4:3': '4:3',
  original: 'original|source|reset',
};
export const CROPS = 'no|without black? bars, fill the frame|screen, centre|center|crop';
export const PADS = `with|add black? bars|borders [on the sides]?, [without|no, do not, rather than, instead of] crop, use bars,
  letterbox|letterboxed|pillarbox|pad|padded|padding it? out?, keep the whole|full picture|frame visible?`;
const FRAME =
  'reframe|reformat|resize|convert|format|aspect|ratio|frame|framing|mode|shape|orientation|size';

const STYLES = {
  yellow: 'yellow',
  bold: 'bold|bold-style',
  boxed: 'boxed|box|background',
  plain: 'plain|simple',
};
const SIZES = {
  larger: 'bigger|larger|increase|enlarge, too small|tiny, bump|scale up',
  smaller: 'smaller|decrease|reduce|shrink|down, too big|large',
};
const OF_CAPTIONS = `${ADD}, ${CAPTIONS}, that? i|we upload, srt|vtt|file|uploaded|using|behind|words|screen|and,
  at the bottom, would be great|good|nice, nice|basic|clear|readable|closed|auto|automatic|auto-generated,
  restyle|style|colour|color|size|scale|font|text|letters|which`;

const AMEND = 'change|rename|update|replace|edit|swap|reword|fix|correct|retitle';
const REWORD = `${AMEND} the|it|that|title|#Quoted|current, set|make the? title to|say|read|#Quoted, should say|read|be, title should`;
const PLACE =
  'at|to|on the very? start|beginning|front|end, starting? at #Time, #Time in, closing|ending|end';
const SAYING = '[that|which, so that? it]? say|read, call|titled, with the text|words, :';
const TITLE =
  '[opening|intro|new|on-screen]* title|text|heading|headline|words|retitle card|text|overlay?';
/** An unquoted title with one of these runs on into a look, a place or another request. */
const NO_TITLE = `#Time|#Range|but|font|letters|speed|volume|silence|${CAPTIONS},
  at|in|on the top|bottom|middle|centre|center|corner|left|right,
  in red|blue|green|yellow|white|black|bold|italic|italics|capitals|caps`;

const reframe: Action<Meaning> = (clause) => {
  clause.take(`from ${Object.values(SHAPES).join('|')} to`);
  const [pads, ratio] = [clause.take(PADS), clause.value<string>('#Ratio')];
  const named = ratio ? ASPECTS.find((each) => each === ratio) : clause.choose(SHAPES);
  const aspect =
    named ?? (!ratio && clause.take(`instagram|youtube? ${UPRIGHT}`) ? '9:16' : undefined);
  const isFramed = clause.has(`${FRAME}|crop`);
  if (aspect) clause.drop(SHAPES[aspect]);
  clause.drop(`${FRAME}, fit|ready|restore|down|up|and, the whole picture, ${pads ? PADS : CROPS}`);
  if (aspect && (aspect !== 'original' || isFramed))
    return { command: 'reframe', aspect, fit: pads && 'pad' };
  return isFramed && { missing: 'the shape: vertical, square, widescreen, 4:5 or 4:3' };
};

const title: Action<Meaning> = (clause) => {
  const reword = clause.has(REWORD) || undefined;
  if (clause.has('from #Quoted to #Quoted')) clause.take('from #Quoted');
  let text = clause.value<string>('#Quoted');
  const isDictated = clause.has(`${SAYING}, title card? to? #Capital`);
  if (text === undefined && isDictated) {
    const words = clause.cut(clause.has(SAYING) ? SAYING : 'title card? to?')!;
    clause.words.push(
      ...words.trailing(`${PLACE}, for #Time, for|during|in? #Range, to|on the video`).words,
    );
    if (!words.has(NO_TITLE)) text = words.verbatim() || undefined;
    if (!clause.has(`title|text, ${ADD}, ${MAKE}`)) return undefined;
  }
  const [range, another] = takeRanges(clause) ?? [];
  const where = clause.lead('end|finish with') ?? clause.take(PLACE);
  const length = clause.value('#Time long?');
  // With no word for it, a file's name is not a title.
  const isShown = isDictated || !!where || clause.has(`${ADD}, appear, open|start|begin with`);
  if (!clause.take(TITLE) && !(text && isShown && !/\.\w{3,4}$/.test(text))) return undefined;
  clause.drop(
    `${ADD}, ${SAYING}, ${TITLE}, open|start|begin with, ${AMEND}|screen|lasting|wording|up|and|hold|keep|leave`,
  );
  if (text === undefined)
    return { missing: `the title's words, as in: Add the title "Launch day"` };

  const { start = 0, end = start < 0 ? 0 : undefined } = range ?? {};
  const isAtEnd = where?.has('end|finish|closing|ending');
  if (range && (another ?? length ?? (end === undefined || (where && !(isAtEnd && start < 0)))))
    return undefined;
  const seconds = range ? end! - start : length;
  const moment = isAtEnd ? -(seconds ?? TITLE_SECONDS) : (where?.value('#Time') ?? range?.start);
  return {
    command: 'add_title',
    text,
    at: moment,
    seconds,
    reword: (where ?? seconds) ? undefined : reword,
  };
};

const captions: Action<Meaning> = (clause) => {
  const file = clause.take('#File')?.text ?? clause.value<string>('from|using|file #Quoted');
  const isThere = `them|ones|back|existing|restyle, the|my ${CAPTIONS}|size, ${CAPTIONS} should|must|size|style|be`;
  const isAdded = clause.has(`${ADD}, use`) && !clause.has('behind');
  const isNew = isAdded || !clause.has(isThere);
  clause.take('transcribe [it|this, the video|audio|speech]?');
  if (!clause.take(CAPTIONS) && !/\.(?:srt|vtt)$/i.test(file ?? '')) return undefined;
  clause.take(
    `from ${Object.values(STYLES).join('|')}|white to, instead of ${Object.values(STYLES).join('|')}|white`,
  );
  const style = clause.choose(STYLES) ?? (clause.has('white') ? 'plain' : undefined);
  // The yellow style is bold too, and no other two go together.
  clause.drop(
    {
      yellow: 'bold',
      boxed: `${STYLES.boxed}|black|dark|white`,
      plain: 'plain|white',
      bold: 'white',
    }[style ?? 'bold'],
  );
  const size =
    clause.choose(SIZES) ?? (clause.take('big|large') && style !== 'bold' ? 'larger' : undefined);
  const at = clause.words.findIndex(({ key }) => languageNamed(key));
  const language = at < 0 ? undefined : languageNamed(clause.words.splice(at, 1)[0]!.key);
  // "The captions" and "change the captions" do not say what is to be done with them.
  if (!style && !size && !isNew && !clause.has(`${WISH}, on|get`)) return undefined;
  clause.drop(OF_CAPTIONS);
  const restyle =
    (!isNew || (size && !isAdded)) && (style ?? size) && !file && !language ? true : undefined;
  return { command: 'add_captions', style, size, language, file, restyle };
};

export const PICTURE = [captions, title, reframe];
