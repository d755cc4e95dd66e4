import { Refusal } from 'errand-a2a';
import type { Phrase } from '../../shared/reading/phrase.js';
import * as filing from '../actions/file.actions.js';
import * as linking from '../actions/link.actions.js';
import { type Assignment, unsettled } from '../agent/assignment.js';
import * as waits from '../agent/wait.tools.js';
import { WRITE } from '../store/drives.js';
import { idsOf, keyOf } from '../store/names.js';
import type { LinkView } from '../store/views.js';
import { HELP } from './abilities.js';
import type { Command, Target } from './command.js';
import { type FoundLinks, LinkReferents } from './link-referents.js';
import { unclear } from './referents.js';
import { folderIn, wanted } from './names.js';
import { targetIn } from './targets.js';
import { NOTES } from './vocabulary.js';

/** Carries out one command with the actions and waits that a model would call. */
export async function carryOut(command: Command, assignment: Assignment): Promise<unknown> {
  try {
    return await dispatch(command, assignment);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const { unnamed, reference, folderId } = error.facts.metadata ?? {};
    if (unnamed) {
      const answer = await assignment.askFor(error.message);
      return carryOut(named(command, unnamed, answer), assignment);
    }
    // Only the drive knows that "Launch" is a folder. The command then means "the Launch folder".
    if (!reference || !folderId || !('target' in command) || !command.target) throw error;
    const others = without(command.target, reference);
    if (others) await carryOut({ ...command, target: others }, assignment);
    const folder = { name: folderId };
    if (command.do === 'listLinks') return dispatch({ do: 'listLinks', folder }, assignment);
    return dispatch({ ...command, target: { is: 'folder', folder } }, assignment);
  }
}

/** The command, with the caller's answer in place of an "it" or a "there" that was unclear. */
function named(command: Command, noun: string, answer: Phrase): Command {
  if (noun === 'upload') {
    const asked = answer.only(`the|a? ${NOTES}`) ? undefined : wanted(answer);
    if (asked) return { do: 'awaitUpload', ...asked };
    if (answer.isRead) return { do: 'awaitNotes', target: { is: 'pronoun', plural: true } };
  }
  const isPlace = noun === 'folder' && 'folder' in command && !command.folder?.name;
  const folder = isPlace && folderIn(answer);
  if (folder) return { ...command, folder };
  const target = !isPlace && targetIn(answer);
  if (target && 'target' in command) return { ...command, target };
  if (target && command.do === 'showLink') return { do: 'listLinks', target };
  throw unsettled('I could not tell from that answer, so I have stopped there.');
}

/** The target's other names, if it has any. */
function without(target: Target, name: string): Target | undefined {
  if (target.is !== 'names') return undefined;
  const isOther = (_: string, index: number): boolean =>
    keyOf(target.names[index]!) !== keyOf(name);
  const names = target.names.filter(isOther);
  // With none taken out, the folder came from an answer and stands for the whole target.
  if (names.length === 0 || names.length === target.names.length) return undefined;
  return { is: 'names', names, written: target.written?.filter(isOther) };
}

async function dispatch(command: Command, assignment: Assignment): Promise<unknown> {
  const the = new LinkReferents(assignment);
  const folder = 'folder' in command && command.folder ? the.folder(command.folder) : undefined;
  switch (command.do) {
    case 'help':
      return assignment.tell([HELP], assignment.subject);
    case 'tell':
      // The task's answer is how the user is told.
      return;
    case 'showLink':
      return showAgain((await the.links({ is: 'pronoun', plural: true })).links, assignment);
    case 'listFolders':
      return assignment.perform(filing.listFolders, {});
    case 'listFiles':
      return assignment.perform(filing.listFiles, { folder });
    case 'listLinks':
      if (folder) return assignment.perform(linking.listLinks, { folder });
      for (const file of command.target ? await the.eachFile(command.target) : [undefined]) {
        await assignment.perform(linking.listLinks, { file });
      }
      return;
    case 'readNotes': {
      const files: string[] = [];
      for (const file of await the.eachFile(command.target)) {
        files.push((await assignment.perform(linking.readNotes, { file })).file.id);
      }
      return assignment.tell([], { files });
    }
    case 'createFolder':
      return assignment.perform(filing.createFolder, { name: command.name });
    case 'move': {
      const files = await the.files(command.target);
      return assignment.perform(filing.moveFiles, { files, folder: the.folder(command.folder) });
    }
    case 'request':
      return assignment.perform(linking.requestFiles, { title: command.title, folder });
    case 'share':
    case 'review': {
      const whole = command.do === 'share' && the.wholeFolder(command.target);
      if (whole) return assignment.perform(linking.shareFolder, { folder: whole });
      const files = await the.files(command.target);
      return assignment.perform(linking.linkFiles, { kind: command.do, files });
    }
    case 'revoke':
      return revoke(await the.links(command.target, command.kind, command.single), assignment);
    case 'unshare':
      return revoke(await the.everyLink(command.target), assignment);
    case 'closeRequests':
      return revoke(await the.requestsInto(the.folder(command.folder), command.single), assignment);
    case 'render': {
      const input = { files: await the.files(command.target), ...command.shape };
      const { renditions } = await assignment.perform(filing.makeRenditions, input);
      return waits.waitForImages.run({ images: idsOf(renditions) }, assignment);
    }
    case 'awaitImage':
      return waits.waitForImages.run({ images: await the.images(command.target) }, assignment);
    case 'awaitNotes':
      return waits.waitForNotes.run({ files: await the.files(command.target) }, assignment);
    case 'awaitOpen':
      return waits.waitForOpen.run(await the.things(command.target), assignment);
    case 'awaitFolder':
      return waits.waitForFolder.run({ folder: the.folder(command.folder) }, assignment);
    case 'awaitRequest':
      return waits.waitForUpload.run({ request: command.title, onlyNew: true }, assignment);
    case 'awaitUpload':
      if (command.unnamed && !assignment.subject.request && !assignment.subject.delivery)
        unclear('upload');
      return awaitUpload(assignment, command.title, folder);
  }
}

async function revoke({ links, remarks = [] }: FoundLinks, assignment: Assignment): Promise<void> {
  await assignment.perform(linking.revokeLinks, { links });
  assignment.report.push(...remarks);
}

/** Waits at the request or folder that the conversation is about, or else at a new request. */
async function awaitUpload(
  assignment: Assignment,
  title?: string,
  folder?: string,
): Promise<object> {
  const { request, links, delivery, folder: landedIn } = assignment.subject;
  if (delivery && landedIn && !request && !title && !folder) {
    return waits.waitForFolder.run({ folder: landedIn }, assignment);
  }
  const unanswered = request !== undefined && links?.includes(request.id) === true && !delivery;
  const same = title ? unanswered && keyOf(title) === keyOf(request.title) : unanswered || delivery;
  if (request && same && !folder) {
    return waits.waitForUpload.run({ request: request.id, onlyNew: !unanswered }, assignment);
  }
  const input = { title: title ?? 'files', folder };
  const { link } = await assignment.perform(linking.requestFiles, input);
  return waits.waitForUpload.run({ request: link.id, onlyNew: true }, assignment);
}

async function showAgain(ids: readonly string[], assignment: Assignment): Promise<void> {
  const links = await assignment.step('read the links', WRITE, async (drive) => {
    const found: LinkView[] = [];
    for (const id of ids) found.push(await drive.links.get(id));
    return found;
  });
  assignment.showLinks(links, assignment.subject);
}
