import { INTO, MAKE, NOTES, RESIZE, SEND, WANT } from './vocabulary.js';

// What is said, around the slots that slots.ts reads. The first wording that fits is the meaning.

const A = '[a|an|one|some|another|new|public|quick|fresh|separate|individual]*';
const ASK = `[ask|invite|have|let|get|chase|remind|tell|allow|enable, ${WANT}]`;
const MOVE = 'move|put|file|transfer|stick|throw|place|drop|save|store|shift|chuck|pop|relocate';
const CLOSE = `[revoke|disable|deactivate|kill|close|cancel|delete|remove|expire|invalidate|pull,
  end|withdraw|shut|stop|retire|unshare, turn|switch|shut|take|close|cut off|down, get rid of]`;
const STOP = '[stop accept|take|allow|collect?, do not accept|take|allow] any? more|new?';
const GIVE_NOTES = `[leave|add|give|write a|some|their? ${NOTES} on|for?, comment on?, review]`;
const OF = '[[for|to|of|on|:, associated with] {target}+]?';
export const IMAGES = '[all|every|each? of? the? photo|image|picture in|from {within}, {target}+]';
const WHERE = `[${INTO} {folder}, in? {there}]`;
const FILED = `[#Comma? [that|which|to? go|land|save|be saved? straight|directly?,
  and have|keep it|them go|land?]? ${WHERE}]`;
const WANTED = `[from {recipient} ${FILED}?, ${FILED} [from {recipient}]?]?`;
export const UPLOAD_LINK = `[file? upload|submission|drop|drop-off link|page|form|url|portal,
  file|upload request link?, drop box]`;
const WAY = `${A} link|page|place|way|somewhere|request|url`;
const WHO_CAN = '[so that?, where|for|that, that|which let]? {sender} [can use? to?, to]?';
const ASKING = `[what|which|any|anything|be|do|have|list|show|read|display|see|view|check|get|know,
  return|browse|find|retrieve|fetch|got|here|out|currently|exist|stored|saved|uploaded|available,
  yet|i|we|me|us|my|our|the|all|every|of|there|that|if|whether|to|current|existing|remaining|new,
  provide|enumerate|output|sitting|put|#Now, have? i|we? [set up, created|made], how many, so far,
  a|an|the? full|quick? list|rundown|overview|listing|names|inventory of|for?, pull|bring up,
  give|send|tell|remind|let me|us, ${WANT}, [have|take a]? look at, can|could i|we, in here,
  in|on|to|for? my|the|our|this drive|account]*`;
/** Less can follow a name, since "Snag List" ends in a word that could be a verb. */
const SO_FAR = '[yet|currently|exist|be|there|active|#Now, so far, in here, in my drive]*';

/** What can be asked for. Those that change nothing come first. */
export const ACTIONS = {
  help: `help me?, who are you, how [do this work, can you help me?], ${ASKING} your capabilities,
    [tell|show me]? what [kind|sort of things, else]? [can|do you, you can, can i ask you to?]
      [do, help me? with]?`,
  tell: 'tell|notify|ping|alert me|us, let me|us know, report back, set|sort that|it up|out',
  showLink: 'give|send|show|return me|us? the resulting? link|url [to me|us, back]?',
  showSame: 'show|list|return|give|send|read me|us? it|them out|back? [to me|us]?',
  linkAgain: `${MAKE} a new|fresh one`,
  listFolders: `${ASKING} folders|directories ${ASKING}`,
  listLinks: `${ASKING} [[open|public|active|live, my|all|the] share|review|upload?]*
      link|url|shared|sharing|public ${ASKING} [open|active|live|publicly|point ${ASKING}]?
      ${OF} ${SO_FAR},
    ${ASKING} files|everything ${ASKING} public|shared,
    [have|do, check|see if|whether] {someone} have? [open|view|seen, look at] {target} yet?,
    [have|be, check|see if|whether, how many times have|be] {target} have|be? been|being?
      [opened|viewed|seen, shared|public [with anyone]?] yet?,
    [do, check if|whether] {target} have a|any public|share|active? link`,
  review: `[${MAKE}, request]? ${A} [review|feedback|comment link|page|url, review] [${OF}, {lone}]
      [for|from {recipient}]?,
    ${MAKE}? ${WAY} [for, to|for collect|get|gather] ${NOTES}|review ${OF},
    [get|collect|gather|request|enable|invite, ask for, start collect, ${WANT}] [some|their,
      {recipient} 's]? ${NOTES}|thoughts [from {recipient}]? [on|for|about {target}+]?
      [from {recipient}]?,
    ask {recipient} for some|their|his|her? ${NOTES}|thoughts [on|about {target}+]?,
    [${ASK} {recipient} to? [be able to]?, ${MAKE} ${WAY} ${WHO_CAN}, {sender} need|want to]
      ${GIVE_NOTES} {target}+,
    share|send|put|open|make|set|submit|get up|out? {target}+ [with|to {recipient}]?
      up|out|available|ready? [for|to review|${NOTES}, so that? {someone} can ${GIVE_NOTES} it?]
      [by|with|from {recipient}]?`,
  readNotes: `how many ${NOTES} do {target} have, check {target} for ${NOTES}, tell me what it say,
    ${ASKING} [have|do|be|what {someone}, {someone} 's]? [new|latest|review|reviewer|leave|left]*
      any? ${NOTES}|say|write ${ASKING} [{someone}? have? [leave|left|write|receive, come in]]?
      ${ASKING} [on|for|about {target}+]? ${SO_FAR}`,
  listFiles: `${ASKING} [files|everything|contents|documents|uploads|what|anything|list|show|ls,
      every file, a? file list] ${ASKING} [in|inside|under|of|to {folder}, {there}]? ${SO_FAR},
    ${ASKING} {namedFolder} [contain, have in it, 's? contents|files], be {namedFolder} empty,
    [list|show|display|open|browse|ls|view, [let me]? [have|take a]? look in|inside, let me see,
      pull up] me? {namedFolder}`,
  unshare: `[unshare|unpublish, stop share, [turn off, disable|end|revoke|remove] sharing on|for|of,
      revoke|remove|cut|block|disable|end off? all? public? access to|for|from] [{target}+]?,
    make {target}+ private again?, i|we do not want {target}+ to? be? shared [anymore, any more]`,
  closeRequests: `[${STOP}, ${CLOSE}] uploads|submissions to|into|in|for|on {folder},
    ${STOP} files to|into|in {folder}`,
  revoke: `${CLOSE} only? {link} [[for|to|of|on|from, associated with] {target}+]?,
    turn|switch|shut|take {link} ${OF} off|down|offline, revoke {target}+`,
  request: `${MAKE}? [${A} ${UPLOAD_LINK}, ${WAY}] ${WHO_CAN} ${SEND} {title} ${WANTED},
    ${MAKE}? ${A} [[file? request, ${UPLOAD_LINK}] to|from {sender} for, request link? for|#Called,
      ${UPLOAD_LINK} for|:|#Called, [${UPLOAD_LINK}, ${WAY}] to|for collect|gather|receive|upload]
      {title} ${WANTED},
    ${MAKE}? ${A} ${UPLOAD_LINK} [${WANTED} [for {title}]?, for {folder} folder],
    [${ASK} {sender} to? [be able to]?, give|send {sender} ${WAY} to, {sender} [will|should be?, be,
      be go to, need|have|want to]] ${SEND} [{title} ${WANTED}, ${WHERE}],
    [request, ask|chase {sender} for, send|give {sender} a|an ${UPLOAD_LINK} for] {title}
      ${WANTED}, [collect|gather|receive, ask for, start collect] {theirs} ${WANTED},
    [get|grab|obtain me|us?, ${WANT}] {unnamed} from|off {recipient} ${WANTED}`,
  share: `[${MAKE}, publish|share]? ${A} share|sharing|shareable|sharable|download|view|direct|folder?
      link|url [${OF}, {lone}] [for {recipient}]?, make|create|generate the link ${OF},
    [turn on, enable] link? sharing for|on {target}+, ${WANT} {file}+ shared [with {recipient}]?,
    share|publish {target}+ [with {recipient}]? [publicly|instead, via|by|as|with a? link]?,
    make {target}+ publicly? public|shareable|available|accessible|downloadable
      [to|for {recipient} [with the link]?, via|by a? link]?, share [with {recipient}]?,
    send|get {target}+ over? to {recipient} [as|via a link]?,
    give|send|get|grant {recipient} [access to {target}+, ${A} link ${OF}],
    [let {recipient}, allow {recipient} to, ${MAKE} ${WAY} ${WHO_CAN},
      ${WANT} {recipient} to [be able to]?] see|view|download|read|watch|access {target}+`,
  render: `[${RESIZE}, convert|turn|export|save|make|fit|get|change|render|bring, give me, ${WANT},
      change the format of] ${IMAGES} [smaller|down|resized, from png|jpg|jpeg|webp|heic]? {shape},
    [${RESIZE}, convert, {lone}] {shape},
    [${MAKE}, export]? {shape} [of|for|from ${IMAGES} {shape}?]?`,
  createFolder: `[${MAKE} a|an|another|the? new|empty?, new] folder|directory [in my drive]?
      [for the|my?, :|#Comma? #Called?] {names},
    [${MAKE} a|an|the, new] new? {shortNames} folder, [mkdir, a? folder #Called] {names}`,
  createFolders: `${MAKE} the|these|some? following? #Number? new? folders #Called|#Comma|:|for?
    {names}+`,
  move: `${MOVE} [{target}+, {lone} [from, out of] #Capital #Capital?] over|across|back? ${WHERE},
    send|get {target}+ to|into {folder} folder, add {file} to|into {folder},
    {target}+ [should|can go|be, need to go, goes|belong] ${WHERE}, ${WANT} {lone} in {namedFolder},
    ${WANT} {file}+ moved|put ${WHERE}, take {target}+ and ${MOVE} it|them ${WHERE},
    add the {target} to {folder} folder, empty {within} into {folder}`,
  awaitNotes: `[watch|monitor, keep an eye on] {target} for new|any? ${NOTES}`,
  awaitFolder: `[watch|monitor, keep an eye on] [{folder} for any? new? file|upload, {namedFolder}]`,
};
