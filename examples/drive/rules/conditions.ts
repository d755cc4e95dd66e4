import { INTO, NOTES, SEND } from './vocabulary.js';

const HAS = '[have|be|get|to|been|finally|first|all|start|finish]*';
const DOES = "[have|'s|to|finally|start|first]*";
export const ARRIVE = `[arrive|land|appear|come|drop in|over|through?, show|turn up,
  be|been here|there|in, be|been|get upload|add|send|receive|move|deliver|submit|drop|left|post|put]`;
const A_NOTE = `the|a|an|any|some|their|his|her? first|new|more|next? review|reviewer? ${NOTES}`;
const LINKED = `[the review of|for {target}+, the|my? share|review? link|page of|for|to {target}+,
  the {target} review|link, {target}+]`;
const IMAGE = 'the resized|webp? thumbnail|rendition|preview|image|copy|version of|for|from';
const BROUGHT = '[{same}, {title}] [from {someone}]?';
const AT = `[from|by {someone}]? [at|through|on|to|via [it, the|that file|upload? request|link],
  ${INTO} {folder}, in? {there},
  at|through|on|to the? [file? request for|#Called {request}, {request} request]]?`;

/** What can follow "when". The first wording that fits is the meaning. */
export const CONDITIONS = {
  awaitNotes: `[there be, i|we get|have|receive,
      {someone} ${DOES} leave|left|add|give|post|send|write]? ${A_NOTE} [from {someone}]?
      [${HAS} ${ARRIVE} back?]? [on|for|to|about ${LINKED}]? [${HAS} ${ARRIVE} back?]?
      [from {someone}]?, {someone} ${DOES} [comment on?, review] ${LINKED}?,
    {target}+ [have? get|have|receive ${A_NOTE}, ${HAS} reviewed|commented on?]`,
  awaitOpen: `{someone} ${DOES} [open|view|see|seen|read|click|access|watch on?, look at] ${LINKED},
    ${LINKED} ${HAS} [opened|viewed|seen|clicked|accessed|watched|read, looked at] [by {someone}]?`,
  awaitImage: `[${IMAGE} {target}+, {lone}, {made}] ${HAS} [ready|done|finish|complete|rendered,
    generated|resized|converted] processing|resizing|converting|rendering?`,
  awaitSame: 'i|we|you have {same}, {same} do|have, he|she do|have, there be any|some|one',
  awaitUpload: `[i|we|you have? get|receive, there be] ${BROUGHT} ${AT},
    {someone} ${DOES} finish? [${SEND}, add|put|move] [${BROUGHT} over|in|back|through?]? ${AT},
    ${BROUGHT} ${HAS} ${ARRIVE} back? ${AT}, {namedFolder} get|receive|have {title},
    {title} hit|reach|be in? {folder}, the upload ${HAS} done|finish|complete`,
};

/** What can follow "wait for", which may be a thing alone. */
export const AWAITED = {
  ...CONDITIONS,
  awaitImage: `${CONDITIONS.awaitImage}, the thumbnail|rendition|preview of|for {lone}`,
  awaitUpload: `${CONDITIONS.awaitUpload}, ${BROUGHT} ${AT}`,
};
