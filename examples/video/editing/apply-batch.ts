import { isDeepStrictEqual } from 'node:util';
import { Playback } from '../timeline/playback.js';
import { append, EMPTY_TIMELINE, type Timeline } from '../timeline/timeline.js';
import type { CommandOutcome } from '../video.entities.js';
import { adjust, cutSilences, trim } from './clip-edits.js';
import {
  NotApplicable,
  type Bench,
  type Command,
  type CommandOf,
  type Edit,
  type ReadyCommand,
} from './commands.js';
import { addCaptions, addTitle, reframe } from './picture-edits.js';

const SHORTEST_VIDEO_MS = 100;
const NOTHING_UPLOADED = 'the project has no video or audio yet. Upload some first';

interface Handler<Given extends Command> {
  /** Completes "Could not …". */
  readonly aim: string;
  edit(bench: Bench, command: Given): Edit;
}

const HANDLERS: { [Name in Command['command']]: Handler<CommandOf<Name>> } = {
  cut_silences: { aim: 'cut the silences', edit: cutSilences },
  trim: { aim: 'trim', edit: trim },
  change_speed: { aim: 'change the speed', edit: adjust },
  change_volume: { aim: 'change the volume', edit: adjust },
  reframe: { aim: 'reframe', edit: reframe },
  add_title: { aim: 'add the title', edit: addTitle },
  add_captions: { aim: 'add captions', edit: addCaptions },
  remove: { aim: 'remove that', edit: remove },
  undo: { aim: 'undo that', edit: undo },
};

/** Applies commands in order. One that cannot be applied changes nothing, and the rest go on. */
export function applyBatch(
  project: Pick<Bench, 'timeline' | 'media' | 'undo'>,
  batch: readonly ReadyCommand[],
): { timeline: Timeline; outcomes: CommandOutcome[] } {
  const before = new Playback(project.timeline);
  let { timeline } = project;
  const outcomes = batch.map(({ command, ...findings }): CommandOutcome => {
    const name = command.command;
    const handler: Handler<Command> = HANDLERS[name];
    const bench = { ...project, ...findings, timeline, before };
    try {
      if (timeline.clips.length === 0) throw new NotApplicable(NOTHING_UPLOADED);
      if (findings.problem) throw new NotApplicable(findings.problem.replace(/\.$/, ''));
      const { note, ...changes } = handler.edit(bench, command);
      timeline = checked(timeline, { ...timeline, ...changes });
      return { command: name, applied: true, note: `${note} ${findings.caveat ?? ''}`.trim() };
    } catch (error) {
      if (!(error instanceof NotApplicable)) throw error;
      return { command: name, applied: false, note: `Could not ${handler.aim}: ${error.message}.` };
    }
  });
  return { timeline, outcomes };
}

function undo({ undo }: Bench): Edit {
  if (!undo) throw new NotApplicable('there is no edit that I can take back. Try "Start over"');
  return undo;
}

function remove({ media }: Bench, { what }: CommandOf<'remove'>): Edit {
  if (what === 'captions') return { captions: null, note: 'Removed the captions.' };
  if (what === 'titles') return { titles: [], note: 'Removed the titles.' };
  return { ...media.reduce(append, EMPTY_TIMELINE), note: 'Undid every edit.' };
}

function checked(previous: Timeline, next: Timeline): Timeline {
  if (isDeepStrictEqual(previous, next)) throw new NotApplicable('that would change nothing');
  if (new Playback(next).duration < SHORTEST_VIDEO_MS) {
    throw new NotApplicable('nothing would be left of the video');
  }
  return next;
}
