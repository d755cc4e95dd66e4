import { INTO, NOTES, SEND } from './vocabulary.js';

const HAS = '[have|be|get|to|been|finally|just|first|all|start]*';
const DOES = "[have|'s|to|finally|just|start|first|actually|finish]*";
export const ARRIVE = `[arrive|land|appear|come|hit|drop in|over|through?, show|turn|pop up,
  be|been here|there|in, be|been|get [upload|add|send|receive|move|deliver|submit|drop|leave|left,
  post|put|place|save]]`;
const A_NOTE = `[the|a|an|any|some|their|his|her|its,
  #Capital 's]? first|new|more|next? review|reviewer? ${NOTES}`;
const LINKED = `[the review of|for {target}+, the|my? share|review? link|page of|for|to {target}+,
  the {target} review|link, {target}+]`;
const BROUGHT = '[{same}, {title}] [from {someone}]?';
const AT = `[from|by {someone}]? [at|through|on|to|via|using [it,
  the|that file|upload? request|link],
  ${INTO} {folder}, in? {there},
  at|through|on|to the? [file? request for|called? {request}, {request} request]]?`;

/** What can follow "when". The first wording that fits is the meaning. */
export const CONDITIONS = {
  awaitNotes: `[there be, i|we get|have|receive, {someone} ${DOES} [leave|left|add|write|give|post,
      send|make|drop, get|come back [to me|us]? with],
      we hear back with]? ${A_NOTE} [from {someone}]? [${HAS} ${ARRIVE} back?]?
      [on|for|to|about ${LINKED}]? [${HAS} ${ARRIVE} back?]? [from {someone}]?,
    {someone} ${DOES} [comment on?, review, weigh in on?, say something|anything about] ${LINKED}?,
    {target}+ [have? get|have|receive ${A_NOTE}, ${HAS} reviewed|commented on?]`,
  awaitOpen: `{someone} ${DOES} [open|view|see|seen|read|click|access|watch|visit on|up?,
      [take|have a]? look at, check out] ${LINKED}, the first open|view of ${LINKED},
    ${LINKED} [${HAS} opened|viewed|seen|clicked|accessed|visited|watched|read, ${HAS} looked at,
      get [a, its first] view|open|click] [by {someone}]?`,
  awaitFiles: `the upload ${HAS} done|finish|complete`,
  awaitImage: `[the resized|converted|webp|png|jpeg|avif?
    thumbnail|rendition|preview|image|copy|version
      of|for|from {target}+, the resized|converted {lone}, the resize|conversion of {target},
      the? {target} 's? thumbnail|preview|rendition, {file}, {made}] ${HAS}
      [ready|done|finish|complete|rendered|generated|made|created|resized|converted|processed
      rendering|processing|resizing|converting|generating?],
    [completion of]? the thumbnail|rendition|preview of|for|from {target}+`,
  awaitSame: `i|we|you have {same}, {same} do|have, he|she do|have, someone|somebody|they use it,
    there be any|some|one`,
  awaitUpload: `[i|we|you have? get|receive, there be] ${BROUGHT} ${AT},
    {someone} ${DOES} [${SEND}, add|put|move|place|save] [${BROUGHT} over|in|back|through?]? ${AT},
    ${BROUGHT} ${HAS} ${ARRIVE} back? ${AT}, {namedFolder} get|receive|have {title},
    {title} be in {folder}, {title} hit|reach {folder}`,
};

/** What can follow "wait for", which may be a thing alone. */
export const AWAITED = {
  ...CONDITIONS,
  awaitUpload: `${CONDITIONS.awaitUpload}, ${BROUGHT} ${AT}`,
};
