import { WISH } from '../../shared/reading/courtesies.js';
import { INTO, NOTES } from './things.js';

// What is said, around the slots that things.ts reads. The first wording that fits is the meaning.

const MAKE = `[make|create|generate|prepare|get|start|open|add|produce|provide|return|grab|build|do|render me|us|them|him|her?,
  set|spin|whip|knock up, put out, hook me up with, i|we will need, give|send me|us, ${WISH}, can|could|may i|we please? get|have, i|we could use, just? need]`;
const A = '[a|an|one|some|another|new|public|quick|fresh]*';
const ASK = `[ask|invite|have|let|get|chase|remind|tell|allow, ${WISH}]`;
const SEND = '[send|upload|drop|submit|deliver|provide|supply|hand me|us? over|in|off?]';
const CLOSE = `[revoke|disable|deactivate|kill|close|cancel|delete|remove|expire|invalidate|pull|withdraw|end,
  turn|switch|shut|take off|down, shut, get rid of]`;
const RESIZE = '[resize|scale|shrink|downsize|downscale|reduce|rescale down?]';
const MOVE =
  'move|put|file|transfer|stick|throw|place|drop|save|store|shift|chuck|pop|relocate|drag|mv';
const GIVE_NOTES = `[leave|add|give|write|post|make me|us? a|some|their? ${NOTES} on|for?, comment on?, review]`;
const OF = '[for|to|of|on {target}+]?';
const IMAGES =
  '[all|every|each? of? the|my? photo|image|picture in|inside|from {within}, {target}+]';
const WHERE = `[${INTO} {folder}, in? {there}]`;
const FILED = `[#Comma? [that|which|to? will? go|land|be saved?]? ${WHERE}]`;
const WANTED = `[from {recipient} ${FILED}?, ${FILED} [from {recipient}]?]?`;
const UPLOAD_LINK = `[upload|uploading link|page|form|url, file|upload request link?, drop box|link|page, file drop, dropbox]`;
const TO_PASS_ON = `[so? that|which? i|we can, to] send|share|give|pass|forward|paste|post it|them? on|out? [to|with|into|in|on {someone}]?`;
/** The words of a question that say nothing of what it is about. */
const ASKING = `[what|which|any|anything|be|do|have|list|show|read|display|see|view|check|get|know|return|browse|enumerate|find|retrieve|fetch,
  give|send|tell|remind|let me|us, pull|bring|look up, look at, a|an|the? list|rundown|overview|listing|names of|for, ${WISH}, please, can|could|may i|we, how many,
  i|we|me|us|my|our|the|all|every|of|there|that|got|here|out|currently|already|still|exist|stored|saved|uploaded|available|yet|lately,
  so far, at the moment, in|on? my|the|our|this drive|account, in|on here, if|whether]*`;

/** What can be asked for. Those that change nothing come first. */
export const ACTIONS = {
  help: 'help me?, what [can|do you, be you able to] do, what [kind|sort of things]? can [you [help me? with, do], i ask you], who be you, list your capabilities|abilities, how do this|you work',
  tell: `tell|notify|ping|alert me|us, let me|us know, report back, give me a shout|heads-up, show it|them to me|us,
    tell me what come|arrive in?, can? set that|it up`,
  showLink: 'give|send|show|return me|us? the link|url',
  listFolders: `${ASKING} folders ${ASKING}`,
  listLinks: `${ASKING} [open|public|active|live|existing|current, my|all|the share|review|upload]* link|url|shared|sharing|public ${ASKING}
      [open|public|active|live|publicly|working|made|created|point|lead|go ${ASKING}]? ${OF} ${ASKING},
    [have|do|be, check|see if|whether, how many times|people, how often] have|do? {someone}? have? [open|view|seen, look at] {target} yet?,
    [have|be, check|see if|whether, how many times have|be, how often have|be] {target} have|be? been? [opened|viewed|seen, still|being? shared|public [with anyone]?] yet?,
    do i|we share {target}, know if|whether {target} be being? shared|public,
    [do, check|see if|whether] {target} have a|any share|public? link, do i|we have a|any share|public? link for|to {target}, how many views|opens do|have {target} have|get|had?`,
  review: `${MAKE}? ${A} [review|feedback|comment link|page|url, reviews, link|page for ${NOTES}] ${OF} [#Comma? ${TO_PASS_ON}]?, ${MAKE} ${A} review ${OF},
    [get|collect|gather|request|enable|allow, ask for, start collect, turn on, ${WISH}] [some|their, {recipient} 's]? ${NOTES} [from {recipient}]? on|for|about {target}+ [from {recipient}]?,
    ask {recipient} [for some|their? ${NOTES} on|about, what they|he|she think of|about] {target}+,
    can {recipient} get a review link ${OF}, [${ASK} {recipient} to? [be able to]?, ${MAKE} a link|page|place [so that?, where] {recipient} can] ${GIVE_NOTES} {target}+,
    share|send|put|open|make|set|submit|circulate|get {target}+ [with|to {recipient}]? up|out|available|ready? [for client? review|${NOTES}, so that? {someone} can ${GIVE_NOTES} it?]`,
  readNotes: `read it|them [to me|us, out], tell|show me what he|she|they|it say|write, ${ASKING} {target} 's ${NOTES},
    how many ${NOTES} do {target} have, check {target} for ${NOTES}, ${ASKING} [have|do|be|what {someone}, {someone} 's]? [new|latest|review|reviewer|recent|leave|left]* [${NOTES}, say|write|think] ${ASKING}
    [{someone}? have? [leave|left|write|make, come in]]? ${ASKING} [on|for|about|of {target}+]? ${ASKING}`,
  listFiles: `${ASKING} [files|everything|contents|documents, every file] ${ASKING} [in|inside|under|of {folder}]? ${ASKING},
    [be there, have]? what|anything|list|show ${ASKING} [been? uploaded|put|added]? [in|inside|under|to {folder}]? ${ASKING},
    ${ASKING} {namedFolder} contain, be {namedFolder} empty, [list|show|display|open|browse|see, pull|bring up, let me see] me? {namedFolder}`,
  unshare: `[unshare|unpublish, stop share, turn off sharing on|for, revoke|remove|cut off? all? public? access to] {target}+, stop sharing, do not share {target}+ [anymore, any more|longer],
    make {target}+ private again?, i|we do not want {target}+ to? be? shared|public [anymore, any more|longer]?`,
  closeRequests: `[stop accept|take|allow?, do not accept, ${CLOSE}] any? more|new? upload to|into|in|for|on {folder},
    [stop accept|take, do not accept] any? more|new? files to|into|in {folder}, close {folder} to new? uploads`,
  revoke: `${CLOSE} {link} [[for|to|of|on|from, that? point|lead to, associated with] {target}+]?, ${CLOSE} the {target} {link},
    turn|switch|shut|take {link} ${OF} off|down|offline, {link} ${OF} should stop work, revoke {target}+`,
  request: `${MAKE}? ${A} [${UPLOAD_LINK}, link|page|place|way|somewhere|request]? [so that?, where|for|that] {sender} [can use? to?, to] ${SEND} {title} ${WANTED},
    ${MAKE}? ${A} [${UPLOAD_LINK} [for|:|#Called, to collect], link|page|request to|for collect|gather|receive|upload, request for] {title} ${WANTED} [${TO_PASS_ON}]?,
    ${MAKE}? ${A} ${UPLOAD_LINK} ${WANTED}, ${ASK} {sender} [to? [be able to]? ${SEND}] {title} ${WANTED}, ask|chase {sender} for {title} ${WANTED},
    {sender} [will, be go|about to, need|have to] ${SEND} {title} ${WANTED}, [request|collect|gather|receive, ask for, start collect, have to collect] {theirs} ${WANTED},
    [get|grab|obtain, ${WISH}] {unnamed} from|off {recipient} ${WANTED}`,
  share: `${MAKE}? ${A} share|sharing|shareable|sharable|download|view? link|url ${OF} [${TO_PASS_ON}]?,
    turn on link? sharing for {target}+, share|publish {target}+ [with {recipient}]? publicly|instead? [${TO_PASS_ON}]?, make {target}+ public|shareable|shared|available [to {recipient}]?,
    give|send|get {recipient} [access to, a link to|for] {target}+, send {target}+ to {recipient},
    can {recipient} get a link to|for {target}+, [let {recipient}, allow {recipient} to, make it so anyone can, {sender} need to, ${WISH} {recipient} [with the link]? to [be able to]?] see|view|download|read {target}+`,
  render: `[${RESIZE}, convert|turn|export|save|make|fit|bring, change [the format|size of]?, can i? get, get|re-save, ${WISH}] ${IMAGES} [smaller, from png|jpg|jpeg|webp|avif|gif|tiff]? {shape},
    ${MAKE}? {shape} [out? of|for|from ${IMAGES} {shape}?]?`,
  createFolder: `[${MAKE} a|an|another? new|empty?, make|create|add the new?, new] folder|directory [for the|my|our?, :? #Called?] {name},
    [${MAKE} a|an|another, make|create|add the?, new] new? {shortName} folder [to|in|on my|the drive]?,
    ${MAKE} #Number? new? folders #Called|#Comma|:|for? {names}+`,
  move: `${MOVE} {target}+ [[from, out of] {source}]? over? ${WHERE}, add|send|get {target}+ to|into {folder} folder,
    add {target}+ to {namedFolder},
    {target}+ [should|must|can, need to] [go, be moved?] ${WHERE}, {target}+ belong in {folder}, empty {within} into {folder}`,
  awaitNotes: `watch|monitor {target} for new? ${NOTES}`,
  awaitFolder: `[watch|monitor, keep an eye on] [{folder} for new? file|upload|anything|arrival, {namedFolder}]`,
};

/** What lacks one thing, with the question for it and the word after which the answer goes. */
export const GAPS = [
  [
    `[${MAKE} a|an|another, make|create] new? folder, new folder`,
    'What should the folder be called?',
    'called',
  ],
  [`${MOVE} {target}+ ${INTO} [a new|different?, another] folder`, 'Into which folder?', 'called'],
  ['move {target}+ [over, somewhere else]?', 'Into which folder?', 'to'],
  [
    'convert {target}+ [to another|a different? format]?, change the format of {target}+',
    'Which format: JPEG, PNG, WebP or AVIF?',
    'to',
  ],
  [
    `${RESIZE} {target}+ down?, make {target}+ smaller, change the size of {target}+`,
    'To what size? Say, for example, "800 wide" or "800 by 600".',
    'to',
  ],
] as const;

const HAS = '[have|be|get|to|been|finally|just]*';
const DOES = '[have|to|finally|just|start]*';
export const ARRIVE = `[arrive|land|appear|come|hit in|over|through?, show|turn up, be|been here|there|in,
  be|been|get upload|add|send|receive|move|deliver|submit|drop|leave|left|post|put]`;
const A_NOTE = `the|a|an|any|some|their|his|her? first|new|more|next? review? ${NOTES}`;
const LINKED =
  '[the review of|for {target}+, the|my? share|review? link of|for|to {target}+, the {target} review|link, {target}+]';
const BROUGHT = '[{same}, {title}] [from {someone}]?';
const AT = `[from {someone}]? [at|through|on|to|via [it, the file|upload? request|link], ${WHERE},
  at|through|on|to the? [file? request for|called? {request}, {request} request]]?`;

/** What can follow "when". */
export const CONDITIONS = {
  awaitNotes: `[there be, i|we get|have|receive, {someone} ${DOES} leave|left|add|write|give|post|send|make]? ${A_NOTE} [from {someone}]?
      [${HAS} ${ARRIVE} back?]? [on|for|to|about ${LINKED}]? [${HAS} ${ARRIVE}]?,
    {someone} ${DOES} [comment on?, review] ${LINKED}?, {target}+ [get|have|receive ${A_NOTE}, ${HAS} reviewed|commented on?]`,
  awaitOpen: `{someone} ${DOES} [open|view|see|seen|read|click|access|watch on?, look at] ${LINKED},
    ${LINKED} ${HAS} opened|viewed|seen|clicked [by {someone}]?, the first open|view of ${LINKED}`,
  awaitFiles: `the upload ${HAS} done|finish|complete`,
  awaitImage: `[the resized|converted? thumbnail|rendition|preview|image|copy|version of|for|from {target}+, {target} 's thumbnail|preview, {image}] ${HAS}
      [ready|done|finish|complete|rendered|generated|made|created rendering|processing|resizing|converting?],
    the thumbnail|rendition|preview of|for|from {target}+`,
  awaitSame:
    'i|we|you have {same}, {same} do|have, he|she do|have, someone|somebody|they use it, there be any|some|one',
  awaitUpload: `[i|we|you have? get|receive, there be] ${BROUGHT} ${AT},
    {someone} ${DOES} [${SEND}, add|put|move] [${BROUGHT} over|in|back?]? ${AT}, ${BROUGHT} ${HAS} ${ARRIVE} back? ${AT},
    {namedFolder} get|receive|have {title}, {title} be in {folder}, {title} hit {folder}, arrival of {title} ${AT}`,
};

/** What can follow "wait for", which may be a thing alone. */
export const AWAITED = {
  ...CONDITIONS,
  awaitUpload: `${CONDITIONS.awaitUpload}, ${BROUGHT} ${AT}`,
};
