import { isDeepStrictEqual } from 'node:util';
import fc from 'fast-check';
import { ABILITIES } from '../../../examples/video/rules/follow-rules.js';
import { readBrief } from '../../../examples/video/rules/read-brief.js';

const silences = { command: 'cut_silences' };
const remove = (...ranges: object[]) => ({ command: 'trim', mode: 'remove', ranges });
const keep = (...ranges: object[]) => ({ command: 'trim', mode: 'keep', ranges });
const change =
  (command: string, relative: boolean) =>
  (factor: number, ...ranges: object[]) => ({
    command,
    factor: expect.closeTo(factor, 2),
    relative,
    ...(ranges.length > 0 && { ranges }),
  });
const [speedBy, speedTo] = [change('change_speed', true), change('change_speed', false)];
const [volumeBy, volumeTo] = [change('change_volume', true), change('change_volume', false)];
const reframe = (aspect: string, fit?: string) => ({ command: 'reframe', aspect, fit });
const title = (text: string, more = {}) => ({ command: 'add_title', text, ...more });
const captions = (style?: string, file?: string) => ({ command: 'add_captions', style, file });
const captionsIn = (language: string, style?: string) => ({ ...captions(style), language });
const restyle = (style: string) => ({ ...captions(style), restyle: true });
const NOTHING_LEFT = { lost: [], missing: [], remarks: [] };
const BOTH = [silences, captions('bold')];

const WORDINGS: [string, ...object[]][] = [
  ['Cut the silences and add bold captions.', silences, captions('bold')],
  ['please remove all the pauses', silences],
  ['Could you get rid of the dead air in my video?', silences],
  ['CUT OUT THE SILENT PARTS!', silences],
  ['Trim silence', silences],
  ['Hi there, go ahead and cut the silences. Thank you very much!', silences],
  ['OK, I want bold closed captions', captions('bold')],
  ['Trim the first and last fifteen seconds', remove({ end: 15 }, { start: -15 })],
  ['Set the volume to sixty percent', volumeTo(0.6)],
  ['Remove the audio from the first 5 seconds', volumeTo(0, { end: 5 })],
  ['Speed it up to 1.5', speedTo(1.5)],
  ['Change the title to "New"', title('New', { reword: true })],
  ['Change the title to "New" at 0:10', title('New', { at: 10 })],
  ['Keep the first 10 seconds. Also keep the last 5s', keep({ end: 10 }, { start: -5 })],
  ['Cut pauses longer than 1.5 seconds', { ...silences, minSeconds: 1.5 }],
  ['Remove pauses over half a second', { ...silences, minSeconds: 0.5 }],

  ['Trim the first 5 seconds', remove({ end: 5 })],
  ['Trim 5 seconds off the end', remove({ start: -5 })],
  ['Cut the last two minutes of the video', remove({ start: -120 })],
  ['remove the first second', remove({ end: 1 })],
  ['Cut from 0:10 to 0:20.5', remove({ start: 10, end: 20.5 })],
  ['Delete 1:00:05-1:00:10', remove({ start: 3605, end: 3610 })],
  ['Cut out the part between 5 and 10 seconds', remove({ start: 5, end: 10 })],
  ['Remove from 1 to 2 minutes', remove({ start: 60, end: 120 })],
  ['Remove from 1m30s to the end', remove({ start: 90 })],
  ['Cut everything after 1 minute and 30 seconds', remove({ start: 90 })],
  ['Remove the first 500ms', remove({ end: 0.5 })],
  ['Remove the first 5s and the last 3s', remove({ end: 5 }, { start: -3 })],
  ['Remove the first 2 minutes and the last 3s', remove({ end: 120 }, { start: -3 })],
  [
    'Cut 0:01 to 0:02, 0:04 to 0:05 and between 0:07 and 0:08',
    remove({ start: 1, end: 2 }, { start: 4, end: 5 }, { start: 7, end: 8 }),
  ],
  ['Lose the last 5 seconds', remove({ start: -5 })],
  ['Keep 0:30 through 1:15 and delete the rest', keep({ start: 30, end: 75 })],
  ['Trim the end by 2 seconds', remove({ start: -2 })],
  ['Trim the video from 2 to 8 seconds', keep({ start: 2, end: 8 })],
  ['Keep only the first 30 seconds', keep({ end: 30 })],
  ['Keep the first 10 seconds and the last 5 seconds', keep({ end: 10 }, { start: -5 })],
  ['Trim it to 0:10–0:20', keep({ start: 10, end: 20 })],
  ['Shorten the video to 45 seconds', keep({ end: 45 })],

  ['Speed it up 1.5x', speedBy(1.5)],
  ['speed up the video by 25%', speedBy(1.25)],
  ['Speed up to 2x', speedTo(2)],
  ['Make it twice as fast', speedBy(2)],
  ['Make it half as fast', speedBy(0.5)],
  ['Make it a bit faster', speedBy(1.25)],
  ['Speed it up by a factor of 3', speedBy(3)],
  ['Slow it to half speed', speedTo(0.5)],
  ['Change the speed to 2', speedTo(2)],
  ['Double the speed', speedBy(2)],
  ['Slow it down 2x', speedBy(0.5)],
  ['Slow it down by 20%', speedBy(0.8)],
  ['Slow down the last 10 seconds to half speed', speedTo(0.5, { start: -10 })],
  ['Speed up 2x from 0:10 to 0:20', speedBy(2, { start: 10, end: 20 })],
  ['Set the speed back to normal', speedTo(1)],
  ['Change speed to 1.25x', speedTo(1.25)],
  ['Play it at 2x speed', speedTo(2)],

  ['Set the volume to 80%', volumeTo(0.8)],
  ['Volume to 50%, 2x speed', volumeTo(0.5), speedTo(2)],
  ['Lower the volume by 30 percent', volumeBy(0.7)],
  ['Lower the volume by half', volumeBy(0.5)],
  ['Boost the audio by 6 dB', volumeBy(2)],
  ['Turn the volume down to 20%', volumeTo(0.2)],
  ['Set volume to 0.5', volumeTo(0.5)],
  ['Make it louder', volumeBy(1.5)],
  ['Mute it', volumeTo(0)],
  ['Remove the audio', volumeTo(0)],
  ['Mute the sound for the first 3 seconds', volumeTo(0, { end: 3 })],
  ['Mute the first ten seconds of audio', volumeTo(0, { end: 10 })],
  ['Unmute', volumeTo(1)],

  ['Make it vertical', reframe('9:16')],
  ['Make it 9:16 for TikTok', reframe('9:16')],
  ['Reframe to 9:16', reframe('9:16')],
  ['Make it vertical (9:16)', reframe('9:16')],
  ['crop the video to a square', reframe('1:1')],
  ['Change the aspect ratio to 4x5, with black bars', reframe('4:5', 'pad')],

  ['Add a title "Cut, and then. Mute it"', title('Cut, and then. Mute it')],
  ["Add the title 'It's here' for 5 seconds", title("It's here", { seconds: 5 })],
  ['Add a title “Q3” at 0:10 for 2s', title('Q3', { at: 10, seconds: 2 })],
  ['Put a title at the end saying "Bye"', title('Bye', { at: -3 })],
  ['Add a title: Launch day', title('Launch day')],
  ['add a title saying Hello World and make it square', title('Hello World'), reframe('1:1')],
  ['Add a title saying Me too', title('Me too')],
  ['Add the title Launch Day for 2 seconds', title('Launch Day', { seconds: 2 })],
  ['Put "Q3" on screen as the title for 4 seconds', title('Q3', { seconds: 4 })],
  ['Add "Hello" as a title', title('Hello')],

  ['Add subtitles', captions()],
  ['Captions please', captions()],
  ['Burn in bold, yellow subtitles', captions('yellow')],
  ['Add captions in a boxed style', captions('boxed')],
  ['Add captions from Talk.de.srt', captions(undefined, 'Talk.de.srt')],
  ['Add captions and make them bold', captions('bold')],
  ['Hey, cut silences,add captions (boxed). Thanks so much', silences, captions('boxed')],
  ['Make the captions bold', restyle('bold')],
  ['Add French captions', captionsIn('French')],
  ['Add subtitles in german in yellow', captionsIn('German', 'yellow')],
  ['Turn the captions off', { command: 'remove', what: 'captions' }],
  ['Start over', { command: 'remove', what: 'edits' }],

  ['Remove the silences and the first 5 seconds', silences, remove({ end: 5 })],
  ['Remove the pauses and the captions', silences, { command: 'remove', what: 'captions' }],
  ['Add captions and a title "Hi"', captions(), title('Hi')],
  [
    '1. Cut silences\r\n2. Make it square\n- add captions\nThanks!',
    silences,
    reframe('1:1'),
    captions(),
  ],
];

/** Ways to say the example brief. Not all of them can be joined to others. */
const PARAPHRASES: [string, ...object[]][] = [
  ['Add English captions', captionsIn('English')],
  ['Please remove the silences and put bold captions on it.', ...BOTH],
  ['Can you cut out all the dead air and add subtitles in bold?', ...BOTH],
  ['Trim the silent parts and burn in bold subtitles', ...BOTH],
  ['cut silences + add bold captions', ...BOTH],
  ['Take out the quiet bits and give it big bold captions, thanks!', ...BOTH],
  ["I'd like the long pauses removed and captions added.", silences, captions()],
  ['Remove any silence from my video & add bold subs', ...BOTH],
  ['Could you tighten this up by removing the silences? Also add bold captions.', ...BOTH],
  ['Delete the silent sections. Captions should be bold.', silences, restyle('bold')],
  ['Strip out the gaps where nobody is talking and overlay bold captions.', ...BOTH],
  ['Hi! Cut the awkward pauses and generate captions for me.', silences, captions()],
  ['Silences out, bold captions on.', ...BOTH],
  ['Auto-caption the video and cut the dead space', captions(), silences],
  ['Edit out the pauses in this interview and subtitle it.', silences, captions()],
  [
    'Remove silences longer than 1 second and use bold captions.',
    { ...silences, minSeconds: 1 },
    captions('bold'),
  ],
  ['Add closed captions with a bold font and drop the silent gaps.', captions('bold'), silences],
  ['1. Cut the silences 2. Add bold captions', ...BOTH],
  ['1) Add the title "Part 2) go" 2) Cut the silences', title('Part 2) go'), silences],
  ['We need the silences cut and bold captions added throughout.', ...BOTH],
  [
    'Make the captions bold and cut all of the silences out of the recording.',
    restyle('bold'),
    silences,
  ],
  ['Jump cut the silences, add bold-style captions.', ...BOTH],
  ['Eliminate the silent moments and include subtitles.', silences, captions()],
  ['Transcribe it and add the captions in bold text.', captions('bold')],
  ['Add captions to the whole video, and make them bold.', captions('bold')],
  ['Skip the parts with no speech, and show bold subtitles at the bottom.', ...BOTH],
  ['No more silences please. Bold captions too.', ...BOTH],
  ['Clean up the pauses between sentences and add some nice bold captions.', ...BOTH],
  ['Add captions from the SRT file I uploaded.', captions()],
  ['Can you get rid of the long pauses? Captions would be great too.', silences, captions()],
  ['Remove all silent parts of the video and add captions that are bold.', ...BOTH],
  ['I need this video captioned and the pauses cut.', captions(), silences],
  ['Trim out the dead air, and give me bold captions.', ...BOTH],
  ['Cut any pause over 2 seconds.', { ...silences, minSeconds: 2 }],
];

describe('the rules', () => {
  it.each([...WORDINGS, ...PARAPHRASES].map(([brief, ...commands]) => ({ brief, commands })))(
    'read $brief',
    ({ brief, commands }) =>
      expect(readBrief(brief)).toEqual({ batches: [commands], ...NOTHING_LEFT }),
  );

  it('read every example that the agent offers', () => {
    const examples = ABILITIES.flatMap((line) => line.match(/"[^"]+"/g) ?? []);
    expect(examples.length).toBeGreaterThan(10);
    expect(examples.flatMap((example) => readBrief(example.slice(1, -1)).lost)).toEqual([]);
  });

  it('read a list of hundreds of ranges', () => {
    const ranges = Array.from({ length: 499 }, (_, n) => ({ start: 2 * n + 1, end: 2 * n + 2 }));
    const brief = `Remove ${ranges.map(({ start, end }) => `${start}-${end}s`).join(', ')}`;
    expect(readBrief(brief).batches).toEqual([[remove(...ranges)]]);
  });

  it('leave what is past the 200th clause unread, and say so', () => {
    expect(readBrief(`${'Please. '.repeat(200)}Mute it`).lost).toEqual(['Mute it']);
  });

  it('start a new batch at "then"', () => {
    expect(readBrief('First cut the silences, then keep the first minute').batches).toEqual([
      [silences],
      [keep({ end: 60 })],
    ]);
    expect(readBrief('Get rid of the pauses, then caption it in bold.').batches).toEqual([
      [silences],
      [captions('bold')],
    ]);
  });

  it('repeat an earlier brief only when there is one', () => {
    expect(readBrief('Do the same again and mute it', 'Cut the silences').batches).toEqual([
      [silences, volumeTo(0)],
    ]);
    expect(readBrief('Do the same again').lost).toEqual(['Do the same again']);
  });

  it.each([
    ['Cut the silences and add background music', 'add background music'],
    ["Don't cut the silences", "Don't cut the silences"],
    ['Cut the silences, but not in the intro', 'not in the intro'],
    ['Cut the silences in the first minute', 'Cut the silences in the first minute'],
    ['Trim from 0:10 to 0:20', 'Trim from 0:10 to 0:20'],
    ['Trim the first 5', 'Trim the first 5'],
    ['Remove the first 1,5 seconds', 'Remove the first 1,5 seconds'],
    ['Cut 0:10 and 0:20', 'Cut 0:10'],
    ['Cut the first 5 seconds, and from 0:10 to 0:20, mute it', 'from 0:10 to 0:20'],
    ['Cut the silences, from 0:10 to 0:20', 'from 0:10 to 0:20'],
    ['Mute it, 0:10 to 0:20', '0:10 to 0:20'],
    ['Mute it, the first 5 seconds', 'the first 5 seconds'],
    ['Add a title saying Hi at the top', 'Add a title saying Hi at the top'],
    ['Add a title saying Hi in red', 'Add a title saying Hi in red'],
    ['Change the speed', 'Change the speed'],
    ['Speed it up 0.5x', 'Speed it up 0.5x'],
    ['Set the volume to 80', 'Set the volume to 80'],
    ['Add a title', 'Add a title'],
    ['Add a title saying Tom and Jerry', 'Jerry'],
    ['Add a title at the start', 'Add a title at the start'],
    ['Add a title saying Hi with bold captions', 'Add a title saying Hi with bold captions'],
    ['Add English and French captions', 'Add English'],
    ['Add animated captions', 'Add animated captions'],
    ['Speed up 0:10 to 0:20 and mute it', 'mute it'],
    ['Speed it up 2x instead', 'Undo that'],
    ['Add captions at the top', 'Add captions at the top'],
    ['I want no captions', 'I want no captions'],
    ['Cut the pause', 'Cut the pause'],
    ['Mute the interview', 'Mute the interview'],
    ['Speed it up 2. Add captions', 'Speed it up 2'],
    ["Cut the silences but don't add captions", "don't add captions"],
    ['Remove the silence at the beginning and end', 'Remove the silence at the beginning'],
    ['Add bold boxed captions', 'Add bold boxed captions'],
    ['Make it vertical 16:9', 'Make it vertical 16:9'],
    ['Remove the pauses and bold captions', 'bold captions'],
  ])('do not guess at "%s"', (brief, part) => {
    const { lost, missing } = readBrief(brief);
    expect([...lost, ...missing].join()).toContain(part);
  });

  it('read any wordings joined in one brief as they read each alone', () => {
    const whole = WORDINGS.filter(
      ([brief]) => !/^(Captions|Volume|Keep|1\.|Make the captions)|title(:| saying)/.test(brief),
    );
    const joints = fc.constantFrom(' and ', '. ', '; ', '\n', ', and also ');
    fc.assert(
      fc.property(
        fc.array(fc.constantFrom(...whole), { minLength: 2 }),
        joints,
        (picked, joint) => {
          const brief = picked.map(([words]) => words.replace(/[.!?]$/, '')).join(joint);
          // After a stretch of the video, "and mute it" could mean either.
          fc.pre(!readBrief(brief).missing.join().includes('which part "it" is'));
          const commands = picked.flatMap(([, ...expected]) => expected);
          // The same cut or shape twice in a row is one.
          fc.pre(commands.every((each, at) => !isDeepStrictEqual(each, commands[at - 1])));
          expect(readBrief(brief)).toEqual({ batches: [commands], ...NOTHING_LEFT });
        },
      ),
      { seed: 7, numRuns: 500 },
    );
  });

  it.each(['cut 0:01 to 0:02, ', '1 minute and 30 seconds to ', "add a title '", '1', ' ', 'a, '])(
    'get through the longest brief of "%s"',
    (piece) => {
      const brief = `cut between ${piece.repeat(8000 / piece.length)} zebra`;
      expect(readBrief(brief).lost).not.toEqual([]);
    },
  );
});
