import { Refusal } from 'errand-a2a';
import { z } from 'zod';
import { counted } from '../../shared/counted.js';
import { tool } from '../../shared/planning/tool.js';
import { fileReferences, folderReference, name } from '../actions/action.js';
import { aboutLinks } from '../actions/subject.js';
import { noteLine } from '../actions/wording.js';
import { READ, WRITE } from '../store/drives.js';
import { shownBy } from '../store/links.js';
import { idsOf, isId, quote } from '../store/names.js';
import { BATCH } from '../store/table.js';
import type { FileView, LinkView, RenditionView } from '../store/views.js';
import type { Assignment } from './assignment.js';
import { reachableLinks, takeDelivery } from './waiting.js';

export const askUser = tool({
  name: 'ask_user',
  description: 'Puts a question to the user, and gives their answer. Use it in place of a guess.',
  input: z.object({ question: z.string().min(1).max(4000) }),
  run: async ({ question }, assignment: Assignment) => ({ answer: await assignment.ask(question) }),
});

export const waitForUpload = tool({
  name: 'wait_for_upload',
  description:
    'Shows the user a file request, and waits until someone has sent files there. Gives them.',
  input: z.object({
    request: name.describe("The request's link id, or its title"),
    onlyNew: z.boolean().optional().describe('Pass over what was sent before this task began'),
  }),
  async run(input, assignment: Assignment) {
    const { link, earlier } = await assignment.step('find the request', WRITE, async (drive) => {
      const link = await drive.lookup.request(input.request);
      return { link, earlier: await drive.files.list({ requestId: link.id }) };
    });
    const request = { id: link.id, title: link.title };
    assignment.showLinks([link], { links: [link.id], request });

    const title = quote(link.title);
    const hasCome = earlier.items.length > 0 && !earlier.nextPageToken && !input.onlyNew;
    const first = hasCome
      ? { files: earlier.items.toReversed() }
      : await assignment.waitFor('drive.uploaded', `an upload of ${title}`, [link.id]);
    const source = { type: 'drive.uploaded', key: link.id };
    return takeDelivery(assignment, source, first, (count) => `Received ${count} for ${title}:`);
  },
});

export const waitForFolder = tool({
  name: 'wait_for_folder',
  description:
    'Waits until files are uploaded or moved into a folder, made if need be. Gives them.',
  input: z.object({ folder: folderReference }),
  async run(input, assignment: Assignment) {
    const { folder, created } = await assignment.step('find the folder', WRITE, (drive) =>
      drive.folders.ensure(input.folder),
    );
    const place = `the folder ${quote(folder.name)}`;
    assignment.tell(created ? [`Made ${place}.`] : [], { folder: folder.id });
    const what = `files to land in ${place}`;
    for (;;) {
      const first = await assignment.waitFor('drive.landed', what, [folder.id]);
      if (first.byTask === assignment.task.id) continue;
      const source = { type: 'drive.landed', key: folder.id };
      return takeDelivery(assignment, source, first, (count) => `${count} landed in ${place}:`);
    }
  },
});

export const waitForNotes = tool({
  name: 'wait_for_notes',
  description:
    'Waits for the next note on any of these files, and gives it. Makes review links if need be.',
  input: z.object({ files: fileReferences }),
  async run(input, assignment: Assignment) {
    const links = await reachableLinks(assignment, ['review'], input);
    if (await assignment.task.patched('earlier notes')) await mentionNotes(assignment, links);
    const what = `a note on ${titlesOf(links)}`;
    const fileIds = links.map(shownBy);
    const { note } = await assignment.waitFor('drive.noted', what, fileIds, idsOf(links));
    const noted = links.filter(({ fileId }) => fileId === note.fileId);
    assignment.tell([`There is a note on ${titlesOf(noted)}:`, noteLine(note)], aboutLinks(noted));
    return { note };
  },
});

export const waitForOpen = tool({
  name: 'wait_for_open',
  description:
    'Waits until someone opens any of these files, or this folder. Makes share links if need be.',
  input: z
    .object({ files: fileReferences.optional(), folder: folderReference.optional() })
    .refine(({ files, folder }) => !files !== !folder, 'Give either files or a folder'),
  async run(input, assignment: Assignment) {
    const links = await reachableLinks(assignment, ['share', 'review'], input);
    const what = `someone to open ${titlesOf(links)}`;
    const opened = await assignment.waitFor('drive.opened', what, links.map(shownBy), idsOf(links));
    const used = links.filter((link) => shownBy(link) === opened.id);
    assignment.tell([`Someone opened ${quote(opened.name)}.`], aboutLinks(used));
    return { opened };
  },
});

export const waitForImages = tool({
  name: 'wait_for_images',
  description: 'Waits until renditions are finished. Gives their files, or fails with the reason.',
  input: z.object({
    images: z.array(name.describe("A rendition's id, or its original's name")).min(1).max(BATCH),
  }),
  async run({ images }, assignment: Assignment) {
    const files: FileView[] = [];
    const lines: string[] = [];
    const failures: string[] = [];
    for (const reference of images) {
      const { file, width, height, error, sourceName } = await finished(assignment, reference);
      if (file) {
        files.push(file);
        lines.push(`The image ${quote(file.name)} is ready, at ${width} × ${height}.`);
      } else {
        failures.push(`No image could be made from ${quote(sourceName)}: ${error}.`);
      }
    }
    assignment.tell(lines, { files: idsOf(files), renditions: assignment.subject.renditions });
    if (failures.length > 0) throw new Refusal('IMAGE_FAILED', failures.join('\n'));
    return { files };
  },
});

/** A wait is for the next note, so the caller would never hear of those that are there already. */
async function mentionNotes(assignment: Assignment, links: readonly LinkView[]): Promise<void> {
  const lines = await assignment.step('count the notes', WRITE, async ({ notes }) => {
    const counts = await notes.countBy('fileId', links.map(shownBy));
    return links.flatMap(({ fileId, title }) => {
      const count = counts.get(fileId!);
      const how = 'Ask me to show the notes, or open the console.';
      return count ? `${quote(title)} has ${counted(count, 'earlier note')}. ${how}` : [];
    });
  });
  assignment.report.push(...lines);
}

async function finished(assignment: Assignment, reference: string): Promise<RenditionView> {
  const look = (image: string): Promise<RenditionView> =>
    assignment.step('look at the image', READ, async ({ renditions, lookup }) => {
      if (isId('rendition', image)) return renditions.get(image);
      return renditions.latestOf(await lookup.oneFile(image));
    });
  const rendition = await look(reference);
  if (rendition.state !== 'pending') return rendition;
  const what = `the image from ${quote(rendition.sourceName)} to finish`;
  await assignment.waitFor('drive.rendered', what, [rendition.id], []);
  return look(rendition.id);
}

function titlesOf(links: readonly LinkView[]): string {
  return links.map(({ title }) => quote(title)).join(' or ');
}
