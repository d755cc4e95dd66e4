import fc from 'fast-check';
import { subtitlesFor } from '../../../examples/video/captions/subtitles-for.js';
import { applyBatch } from '../../../examples/video/editing/apply-batch.js';
import type { Command, ReadyCommand } from '../../../examples/video/editing/commands.js';
import type { Media } from '../../../examples/video/video.entities.js';
import { canvasFor } from '../../../examples/video/render/canvas.js';
import { planPasses } from '../../../examples/video/render/passes.js';
import { Playback } from '../../../examples/video/timeline/playback.js';
import { union } from '../../../examples/video/timeline/spans.js';
import { append, EMPTY_TIMELINE, TICK } from '../../../examples/video/timeline/timeline.js';

function recording(id: string, seconds: number, more: Partial<Media> = {}): Media {
  const cues = Array.from({ length: seconds }, (_, n) => ({
    start: n * 1000 + 100,
    end: n * 1000 + 900,
    text: `${id} ${n}`,
  }));
  const duration = seconds * 1000;
  const row = { id, projectId: 'prj', position: 0, blobKey: id, picture: null };
  return { ...row, name: `${id}.mp4`, kind: 'video', duration, hasSound: true, cues, ...more };
}

function edit(media: Media[], ...batches: (Command | ReadyCommand)[][]) {
  let timeline = media.reduce(append, EMPTY_TIMELINE);
  const notes: string[] = [];
  for (const batch of batches) {
    const ready = batch.map((each) =>
      typeof each.command === 'string' ? { command: each } : each,
    );
    const result = applyBatch({ timeline, media }, ready as ReadyCommand[]);
    timeline = result.timeline;
    notes.push(...result.outcomes.map(({ note }) => note));
  }
  return { timeline, notes, playback: new Playback(timeline) };
}

const cut = (start?: number, end?: number): Command => ({
  command: 'trim',
  mode: 'remove',
  ranges: [{ start, end }],
});

describe('a timeline', () => {
  it("reads a batch's times against the video as it was before the batch", () => {
    const media = [recording('a', 10)];
    const kept = ({ timeline }: ReturnType<typeof edit>) =>
      timeline.clips.map((c) => [c.start, c.end]);
    expect(kept(edit(media, [cut(0, 2), cut(4, 6)]))).toEqual([
      [2000, 4000],
      [6000, 10000],
    ]);
    expect(kept(edit(media, [cut(0, 2)], [cut(4, 6)]))).toEqual([
      [2000, 6000],
      [8000, 10000],
    ]);
  });

  it('rewords the one title where it stands, and never picks among several', () => {
    const media = [recording('a', 10)];
    const old: Command = { command: 'add_title', text: 'Old', at: 6, seconds: 2 };
    const reword: Command = { command: 'add_title', text: 'New', reword: true };
    expect(edit(media, [old], [reword]).playback.titles()).toEqual([
      { start: 6000, end: 8000, text: 'New' },
    ]);
    expect(edit(media, [old, { ...old, at: 1 }], [reword]).notes.at(-1)).toMatch(/are several/);
  });

  it('keeps a title with its moment, and replaces one at the same moment', () => {
    const { playback } = edit(
      [recording('a', 10)],
      [
        { command: 'add_title', text: 'Old' },
        { command: 'add_title', text: 'Part two', at: 6 },
      ],
      [cut(0, 2), { command: 'change_speed', factor: 2 }],
      [{ command: 'add_title', text: 'New', seconds: 1 }],
    );
    expect(playback.titles()).toEqual([
      { start: 2000, end: 4000, text: 'Part two' },
      { start: 0, end: 1000, text: 'New' },
    ]);
  });

  it('says why a command cannot be applied, and goes on with the rest', () => {
    const { notes, playback } = edit(
      [recording('a', 10, { hasSound: false, cues: null })],
      [
        cut(),
        cut(20, 30),
        cut(5, 4),
        { command: 'change_speed', factor: 10 },
        { command: 'change_volume', factor: 2 },
        { command: 'cut_silences' },
        { command: 'add_captions' },
        { command: 'add_captions', file: 'b.srt' },
        { command: 'add_title', text: ' ' },
        { command: 'remove', what: 'captions' },
        cut(-1),
      ],
    );
    expect(notes).toEqual([
      'Could not trim: nothing would be left of the video.',
      'Could not trim: the video ends at 0:10, before 0:20.',
      'Could not trim: a range must end after it starts.',
      'Could not change the speed: 10× is outside 0.25× to 4×.',
      'Could not change the volume: the video has no sound.',
      'Could not cut the silences: the video has no sound.',
      'Could not add captions: there are no subtitles for a.mp4. Upload an SRT or WebVTT file of the same name.',
      'Could not add captions: the project has no file named "b.srt".',
      'Could not add the title: a title has 1 to 200 characters.',
      'Could not remove that: that would change nothing.',
      'Removed 0:09–0:10.',
    ]);
    expect(playback.duration).toBe(9000);
  });

  it('goes back to the uploads when told to start over', () => {
    const media = [recording('a', 4), recording('b', 2)];
    const { timeline } = edit(media, [cut(1, 5)], [{ command: 'remove', what: 'edits' }]);
    expect(timeline).toEqual(edit(media).timeline);
  });

  it('pairs each recording with the newest subtitles of its name', () => {
    const names = ['talk.mp4', 'talk.2.mp4', 'b.mp4', 'talk.srt', 'Talk.en.vtt', 'talk.2.srt'];
    const media = names.map((name) =>
      recording(name, 1, { name, kind: /mp4/.test(name) ? 'video' : 'subtitles' }),
    );
    const paired = media.slice(0, 3).map((file) => subtitlesFor(file, media)?.name);
    expect(paired).toEqual(['Talk.en.vtt', 'talk.2.srt', undefined]);
  });

  describe('with subtitles in several languages', () => {
    const captioned = (names: string[], ...commands: object[]) => {
      const files = names.map((name) => recording(name, 1, { name, kind: 'subtitles' }));
      const media = [recording('a', 1, { cues: null }), ...files];
      const { timeline, outcomes } = applyBatch(
        { timeline: append(EMPTY_TIMELINE, media[0]!), media },
        commands.map((more) => ({ command: { command: 'add_captions', ...more } })),
      );
      return { ...timeline.captions, note: outcomes.at(-1)?.note };
    };

    it.each(['a.de.srt', 'a.deu.vtt', 'a.de-AT.srt', 'a.german.srt'])(
      'takes %s for German',
      (name) => {
        const { note } = captioned([name, 'a.en.srt', 'a.srt'], { language: 'German' });
        expect(note).toBe(`Added 1 plain caption from ${name}.`);
      },
    );

    it('takes a file of no stated language only for English, and says so', () => {
      expect(captioned(['a.srt', 'a.de.srt'], { language: 'English' }).note).toBe(
        'Added 1 plain caption from a.srt. I did not check their language.',
      );
      expect(captioned(['a.de.srt'], { language: 'English' }).note).toMatch(/no English subtitles/);
      expect(captioned(['a.srt'], { language: 'French' }).note).toMatch(/no French subtitles/);
    });

    it('keeps the chosen words when only their style changes', () => {
      const restyle = { style: 'bold', restyle: true };
      expect(captioned(['a.de.srt', 'a.en.srt'], { language: 'German' }, restyle)).toMatchObject({
        style: 'bold',
        cues: { a: [{ text: 'a.de.srt 0' }] },
      });
    });
  });

  it('renders an hour with 900 cuts in passes that read each moment once', () => {
    const silences = Array.from({ length: 900 }, (_, n) => ({
      start: n * 4000,
      end: n * 4000 + 770,
    }));
    const { playback, timeline } = edit(
      [recording('a', 3600)],
      [{ command: { command: 'cut_silences' }, silences: { a: silences } }],
    );
    const passes = planPasses(playback.clips, canvasFor(timeline.frame));
    expect(passes).toHaveLength(23);
    passes.slice(1).forEach(({ reads, frames }, index) => {
      expect(reads.start).toBeGreaterThanOrEqual(passes[index]!.reads.end);
      expect(frames.start).toBe(passes[index]!.frames.end);
    });
    expect(passes.at(-1)?.frames.end).toBe(900 * 3.23 * 30);
  });

  it('keeps captions on their words through any cuts, trims and speed changes', () => {
    const media = [recording('a', 6), recording('b', 4)];
    const second = fc.integer({ min: 0, max: 1000 }).map((n) => n / 100);
    const range = fc
      .tuple(second, second)
      .map(([a, b]) => ({ start: Math.min(a, b), end: Math.max(a, b) }));
    const ranges = fc.array(range, { minLength: 1, maxLength: 3 });
    const step = fc.oneof(
      fc.record({ kind: fc.constantFrom('remove', 'keep', 'silence'), ranges }),
      fc.record({ kind: fc.constantFrom(0.25, 0.7, 1.5, 4), ranges }),
    );

    fc.assert(
      fc.property(fc.array(step, { maxLength: 8 }), (steps) => {
        // The model is a film strip: one cell for each tick of a recording, with how long it plays.
        let strip = media.flatMap(({ id, duration }) =>
          Array.from({ length: duration / TICK }, (_, n) => ({ id, at: n * TICK, lasts: TICK })),
        );
        const timed = () => {
          let clock = 0;
          return strip.map((cell) => ({ ...cell, plays: (clock += cell.lasts) - cell.lasts }));
        };
        let { timeline } = edit(media, [{ command: 'add_captions' }]);

        for (const { kind, ranges: exact } of steps) {
          // Off the middle of any cell, where rounding could go either way.
          const ranges = exact.map(({ start, end }) => ({ start: start + 1e-7, end: end + 1e-7 }));
          const spans = exact.map((r) => ({
            start: Math.round(r.start * 1000),
            end: Math.round(r.end * 1000),
          }));
          const ready: ReadyCommand =
            kind === 'silence'
              ? { command: { command: 'cut_silences' }, silences: { a: union(spans) } }
              : typeof kind === 'number'
                ? { command: { command: 'change_speed', factor: kind, ranges } }
                : { command: { command: 'trim', mode: kind, ranges } };
          const result = applyBatch({ timeline, media }, [ready]);
          timeline = result.timeline;
          if (!result.outcomes[0]?.applied) continue;

          strip = timed().flatMap((cell) => {
            const middle = (cell.plays + cell.lasts / 2) / 1000;
            const named =
              kind === 'silence'
                ? cell.id === 'a' &&
                  spans.some(({ start, end }) => start <= cell.at && cell.at < end)
                : ranges.some(({ start, end }) => start <= middle && middle < end);
            if (typeof kind === 'number') return [named ? { ...cell, lasts: TICK / kind } : cell];
            return named === (kind === 'keep') ? [cell] : [];
          });
        }

        const cells = timed();
        const expected = media.flatMap(({ id, cues }) =>
          cues!.flatMap(({ start, end, text }) => {
            const spoken = cells.filter(
              (cell) => cell.id === id && start <= cell.at && cell.at < end,
            );
            const [first, last] = [spoken[0], spoken.at(-1)];
            if (!first || !last) return [];
            const [from, to] = [first.plays, last.plays + last.lasts];
            return [{ text, start: expect.closeTo(from, 3), end: expect.closeTo(to, 3) }];
          }),
        );
        expect(new Playback(timeline).captions()).toEqual(expected);
      }),
      { seed: 7, numRuns: 200 },
    );
  });
});
