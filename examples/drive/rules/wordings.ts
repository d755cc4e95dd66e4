import { INTO, MAKE, MOVE, NOTES, RESIZE, SEND, WANT } from './vocabulary.js';

// What is said, around the slots that slots.ts reads. The first wording that fits is the meaning.

const A = '[a|an|one|some|another|new|public|quick|fresh|separate|individual|simple]*';
const ASK = `[ask|invite|have|let|get|chase|remind|tell|allow|nudge|enable, ${WANT}]`;
const CLOSE = `[revoke|disable|deactivate|kill|close|cancel|delete|remove|expire|invalidate|pull,
  withdraw|end|shut|stop|retire|nuke|yank|drop|scrap|axe|terminate|rescind|cut|unshare|unpublish,
  turn|switch|shut|take|close|pull|cut off|down, get rid of]`;
const STOP = '[stop|quit accept|take|allow|collect?, do not accept|take|allow, no] any? more|new?';
const GIVE_NOTES = `[leave|add|give|write|post|make me|us? a|some|their|his|her? ${NOTES} on|for?,
  comment on?, review, weigh in on?]`;
const OF = '[[for|to|of|on|:, associated with] {target}+]?';
export const IMAGES = `[all|every|each? of? the|my? photo|image|picture in|inside|from {within},
  {target}+]`;
const WHERE = `[${INTO} {folder}, in? {there}]`;
const FILED = `[#Comma? [that|which|to? will|should? go|land|feed|point|save|be saved|stored?
  straight|directly?]? ${WHERE}, #Comma? with? destination|target :? {folder}]`;
const WANTED = `[from {recipient} ${FILED}?, ${FILED} [from {recipient}]?]?`;
export const UPLOAD_LINK = `[file? upload|uploading|submission|drop-off link|page|form|url|portal,
  file|upload request link?, drop box|link|page|zone, file drop, dropbox]`;
const NEEDS = '[need|want|have|ask, would like]';
const IN_DRIVE = '[in|on|to my|the drive]?';
const WAY = `${A} link|page|place|way|somewhere|request|url`;
const WHO_CAN = '[so that?, where|for|that, that|which let] {sender} [can use? to?, to]?';
const ASKING = `[what|which|any|anything|be|do|have|list|show|read|display|see|view|check|get|know,
  return|browse|enumerate|find|retrieve|fetch|got|here|out|currently|already|still|exist|stored,
  saved|uploaded|available|yet|lately|i|we|me|us|my|our|the|all|every|of|there|that|if|whether|to,
  sitting|please|current|existing|kept|#Now|provide|output|dump, have|be i|we? [set up,
    created|made],
  go|walk|run me? through, with me, i|we [ca|can|do not remember|recall|know, forget|wonder],
  i|we own, be curious, find out, give|send|tell|remind|let me|us,
  a|an|the? full|complete|quick? list|rundown|overview|listing|names|inventory of|for?, ${WANT},
  pull|bring|look up, [have|take a]? quick? look|peek at?, can|could|may i|we, how many, so far,
  catch me up on, in|on|to|for? my|the|our|this [user 's]? drive|account, in|on here]*`;

/** What can be asked for. Those that change nothing come first. */
export const ACTIONS = {
  help: `help me?, who|what be you for?, how do this|you|it work, how can you help me?,
    [tell|show me, explain]? what [kind|sort of things, else|exactly|things]?
      [can|do you, you can, be you able to, can i ask you to?] [do, help me? with]?,
    ${ASKING} your capabilities|abilities|features|commands, what commands do you support|know,
    what can i do here?, how do i use this|you, what be my options, describe your capabilities`,
  tell: `tell|notify|ping|alert me|us, let me|us know, report back, give me a shout|heads-up,
    tell me what [come|arrive in?, you find|see], check|look, find out,
    set|sort that|it up|out, create|arrange|do it|that`,
  showLink: 'give|send|show|return me|us? the resulting? link|url [to me|us, back]?',
  showSame: 'show|list|return|give|send|read me|us? it|them out|back? [to me|us]?',
  linkAgain: `[${MAKE}, replace it with] a new|fresh one, ${MAKE} one for {target}+`,
  requestSame: `${MAKE} ${A} [request, ${UPLOAD_LINK}] for it|them|that,
    request|get|collect|gather it|them [from {recipient}]?, ask {sender} [for, to ${SEND}] it|them`,
  listFolders: `${ASKING} [folders|directories, a? folder list|names] ${ASKING} #Called?`,
  listLinks: `${ASKING} [[open|public|active|live|outstanding, my|all|the] share|review|upload?]*
      [link|url|shared|sharing|public, publicly accessible|available|visible] ${ASKING}
      [open|public|active|live|publicly|working|point|lead|go ${ASKING}]? ${OF} ${ASKING},
    who [have access to, can see] {target},
      be the link for|to {target} still? active|live|open|working,
    [be there, do i|we] already? have? a|any share|review|public? link already? ${OF},
    ${ASKING} files|everything|folders ${ASKING} [public|shared, publicly accessible] ${ASKING},
    [have|do|be, check|see if|whether, how many times|people, how often] have|do? {someone}? have?
      [open|view|seen, look at] {target} yet?,
    [have|be, ${ASKING} if|whether, how many times|often have|be] {target} have|be? been?
      [opened|viewed|seen, still|being|currently? shared|public [with anyone]?] yet?,
    do i|we share {target}, [do, check|see if|whether] {target} have a|any share|public? link,
    how many views|opens|links do|have {target} have|get|had?`,
  review: `${MAKE}? ${A} [review|feedback|comment link|page|url, reviews] [${OF}, {lone}]
      [for {recipient}]?,
    ${MAKE}? ${WAY} [for, to|for collect|get|gather] ${NOTES}|review ${OF},
      ${MAKE} ${A} review going|started|round? ${OF},
    [get|collect|gather|request|enable|allow|invite|solicit, ask for, start collect, turn on,
      ${WANT}] [some|their, {recipient} 's]? ${NOTES}|thoughts|input [from {recipient}]?
      [on|for|about {target}+]? [from {recipient}]?, {target}+ need [reviewing,
      ${NOTES}] [from {recipient}]?,
    ask {recipient} [for some|their|his|her? ${NOTES}|thoughts,
      what they|he|she think] [on|about|of {target}+]?,
    [can {recipient} get, give|send|get {recipient}] a review link ${OF},
    [${ASK} {recipient} to? [be able to]?, ${MAKE} ${WAY} ${WHO_CAN}, give {recipient} ${WAY} to,
      {sender} ${NEEDS} to] ${GIVE_NOTES} {target}+, get|have {target}+ reviewed [by {recipient}]?,
    share|send|put|open|make|set|submit|circulate|get|post up|out? {target}+ [with|to {recipient}]?
      up|out|available|ready|round|around? [for|to client|a? review|${NOTES},
      so that? {someone} can ${GIVE_NOTES} it?] [by|with|from {recipient}]?`,
  readNotes: `tell|show me what he|she|they|it say|write, ${ASKING} {target} 's ${NOTES},
    how many ${NOTES} do {target} have, do|have {target} have|get|had any ${NOTES} yet?,
    check {target} for ${NOTES}, ${ASKING} [have|do|be|what {someone}, {someone} 's]?
      [new|latest|review|reviewer|recent|leave|left|have|any]* [${NOTES}, say|write|think] ${ASKING}
      [{someone}? have? [leave|left|write|make|get|receive|post, come in]]? ${ASKING}
      [[on|for|about|of, attached to] {target}+]? ${ASKING}`,
  listFiles: `${ASKING} [files|everything|contents|documents|what|anything|list|show|ls|stuff,
      every file, my|our uploads, a? file|directory? list|listing|inventory] ${ASKING}
      [put|added|landed|arrived|new]? ${ASKING}
      [in|inside|under|of|to|within {folder}, for {namedFolder}, {there}]? ${ASKING},
    ${ASKING} an inventory of {folder}, ${ASKING} {there} contents|files,
    ${ASKING} {namedFolder} [contain|hold, have in it, 's? contents|files], be {namedFolder} empty,
    [list|show|display|open|browse|see|ls|check|view, pull|bring|open up, let me see,
      [can i, let me]? [have|take a]? look|peek in|inside|at] me? {namedFolder}`,
  unshare: `[unshare|un-share|unpublish, stop share, turn|switch off link? sharing on|for|of,
      disable|end|cancel|revoke|remove all? link? sharing on|for|of|from,
      revoke|remove|cut|block|close|disable|end off? all? public? access to|for|from] {target}+,
    stop people|anyone from? access|see|open|view {target}+,
      make sure {target}+ be no longer shared|public,
    stop sharing, unshare, take {target}+ off sharing, make {target}+ private again?,
      take {target}+ offline, turn sharing off ${OF},
    [do not share {target}+, i|we do not want {target}+ to? be? shared|public,
      {target}+ should not be shared|public] [anymore, any more|longer],
    [i|we no longer want {target}+ to? be?, {target}+ should no longer be] shared|public`,
  closeRequests: `[${STOP}, ${CLOSE}] [uploads|submissions|uploading] to|into|in|for|on {folder},
    ${STOP} files to|into|in {folder}, close {folder} to|for new|further? uploads|submissions`,
  closeReview: `[${STOP}, close|disable, turn|switch off] ${NOTES} on|for {target}+`,
  revoke: `${CLOSE} only|just? {link} [[for|to|of|on|from, that? point|lead to,
    that? i|we made|created|sent for, associated with] {target}+]?,
    ${CLOSE} the? {target} 's? {link}, turn|switch|shut|take|close {link} ${OF} off|down|offline,
    [{link} ${OF} should, make {link} ${OF}] stop work, revoke {target}+`,
  request: `${MAKE}? [${A} ${UPLOAD_LINK}, ${WAY}] ${WHO_CAN} ${SEND} {title} ${WANTED},
    ${MAKE}? [${A} [file? request, ${UPLOAD_LINK}] to|from {sender} for, ${A} request for,
      ${A} ${UPLOAD_LINK} [for|:|#Called, to|for collect|gather|receive],
      ${WAY} to|for collect|gather|receive|upload] {title} ${WANTED},
    ${MAKE}? ${A} ${UPLOAD_LINK} [${WANTED} [for {title} ${WANTED}]?, for|on {folder} folder],
    [${ASK} {sender} to? [be able to]?, give|send {sender} [${WAY}, an ${UPLOAD_LINK}] to]
      ${SEND} [{title} ${WANTED}, ${WHERE}],
    {sender} [will|should be?, be, be go|about|due to, need|have|want to] ${SEND} {title} ${WANTED}
      [later? today|tonight|tomorrow, soon|shortly|later, this|next morning|afternoon|week]?,
    [ask|chase|nudge up? {sender} for, send|give {sender} a|an ${UPLOAD_LINK} for,
      ask {sender} if he|she|they can|could ${SEND}] {title} ${WANTED},
      request from {sender} :? {title},
    request the following from {sender} : {title},
    [request|collect|gather|receive|solicit, ask for, start collect|accept] {theirs} ${WANTED},
    [get|grab|obtain|chase me|us?, ${WANT}] {unnamed} from|off {recipient} ${WANTED},
    {unnamed} be coming from {recipient}, {sender} owe me|us {title}`,
  share: `[${MAKE}, publish|share]? ${A}
      share|folder|sharing|shareable|sharable|download|view|viewing|direct? link|url
      [${OF}, {lone}] [for {recipient}]?, make|create|generate the link, [turn on,
      enable] link? sharing for|on {target}+,
    share|publish out? {target}+ [with {recipient}]? [publicly|instead, via|by|as|with a? link]?,
    share with {recipient}, open up? {target}+ up? to {recipient}, put {target}+ online,
      link me to {target}+,
    make {target}+ publicly? public|shareable|shared|available|accessible|downloadable|viewable
      [to|for {recipient} [with the link]?, via|by a? link]?,
      send|pass|get {target}+ over|on|along? to {recipient} [as|via a link]?,
    [give|send|get|grant {recipient}, can {recipient} get] [access to {target}+, ${A} link ${OF}],
    [let {recipient}, allow {recipient} to, make it so {sender} can, {sender} ${NEEDS} to,
      ${MAKE} ${WAY} ${WHO_CAN}, ${WANT} {recipient} [with the link]? to [be able to]?]
      [see|view|download|read|watch|access, look at] {target}+`,
  render: `[${RESIZE}, convert|turn|export|save|make|fit|bring|get|re-save|re-encode|encode|reformat,
      render|set|output|cut, give|send me,
      change|switch [the format|size of]?, ${WANT}] ${IMAGES}
      [smaller|down, from png|jpg|jpeg|webp|avif|gif|tiff|heic]? {shape},
    [${MAKE}, export]? {shape} [out? of|for|from ${IMAGES} {shape}?]?,
    set|change the width of {file} to {width}, set|change the height of {file} to {height},
    [${RESIZE}, convert] {shape}, {lone} {shape}, {shape} {lone}`,
  createFolder: `[${MAKE} a|an|another|one|new new|empty|fresh?, [make|create|add,
    set up] the? new?, new]
      folder|directory ${IN_DRIVE} [for the|my|our?, :|#Comma? #Called?] {names} ${IN_DRIVE},
    [${MAKE} a|an|another, make|create|add the?, new] new? {shortNames} folder
      ${IN_DRIVE}, [mkdir, a? folder #Called] {names}`,
  createFolders: `${MAKE} the|these|some? following? #Number? new? folders #Called|#Comma|:|for?
    {names}+`,
  move: `${MOVE} [all? the|my? files, everything] [from, out of] {within} over? ${WHERE},
    ${MOVE} {target}+ [[from, out of] {source}]? over|across? ${WHERE}, move to|into {folder},
    send|get {target}+ to|into {folder} folder, add {added} to|into {folder},
    {target}+ [should|must|can, need to] [go|live|be] ${WHERE}, {lone} go ${WHERE},
    ${WANT} {file} in {namedFolder}, {target}+ belong in {folder},
      gather|collect|sort {file} into {namedFolder},
    empty {within} into {folder}`,
  awaitNotes: `[watch|monitor, keep an eye on] {target} for new|any? ${NOTES}`,
  awaitFolder: `[watch|monitor, keep [an eye, watch] on]
    [{folder} for any? new|incoming? file|upload|anything|arrival, {namedFolder}]`,
};
