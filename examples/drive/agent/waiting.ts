import type { EventMatch } from 'errand-a2a';
import { counted } from '../../shared/counted.js';
import { aboutLinks } from '../actions/subject.js';
import { fileLine } from '../actions/wording.js';
import type { Delivery } from '../store/drive-events.js';
import type { LinkKind } from '../store/drive.entities.js';
import { WRITE, type Drive } from '../store/drives.js';
import type { LinkTarget } from '../store/links.js';
import { idsOf } from '../store/names.js';
import type { LinkView } from '../store/views.js';
import type { Assignment } from './assignment.js';

/** A folder as a whole, or else files. */
export type Things = { files?: string[]; folder?: string };

/**
 * Nobody can open or review what has no link. This gives each thing's newest link of these kinds,
 * makes one of the first kind where there is none, and shows them.
 */
export async function reachableLinks(
  assignment: Assignment,
  kinds: readonly [LinkKind, ...LinkKind[]],
  things: Things,
): Promise<LinkView[]> {
  const links = await assignment.step('find the links', WRITE, async (drive) => {
    const found: LinkView[] = [];
    for (const [title, target] of await targetsOf(drive, things)) {
      const { items } = await drive.links.list(target);
      const open = items.find(({ kind }) => kinds.includes(kind));
      found.push(open ?? (await drive.links.create(kinds[0], title, target)));
    }
    return found;
  });
  assignment.showLinks(links, aboutLinks(links));
  return links;
}

/** The folder or each file, with its name. */
export async function targetsOf(drive: Drive, things: Things): Promise<[string, LinkTarget][]> {
  if (things.folder) {
    const { id, name } = await drive.folders.get(things.folder);
    return [[name, { folderId: id }]];
  }
  const files = await drive.lookup.allFiles(things.files ?? []);
  return files.map(({ id, name }) => [name, { fileId: id }]);
}

/** People send files one after another, so a delivery lasts until they are done or go quiet. */
export async function takeDelivery(
  assignment: Assignment,
  source: EventMatch,
  first: Delivery,
  headline: (count: string) => string,
): Promise<Delivery> {
  const files = [...first.files];
  const news = [source, { type: 'drive.sending', key: source.key }];
  for (let { quietMs } = first; quietMs;) {
    const event = await assignment.task.waitFor<Partial<Delivery>>('more files', news, quietMs);
    if (!event) break;
    // An upload that has arrived had announced itself before.
    if (!event.payload.files && event.at < files.at(-1)!.createdAt) continue;
    files.push(...(event.payload.files ?? []));
    quietMs = event.payload.quietMs ?? quietMs;
  }
  const about = { files: idsOf(files), delivery: idsOf(files), folder: assignment.subject.folder };
  assignment.tell([headline(counted(files.length, 'file')), ...files.map(fileLine)], about);
  return { files };
}
