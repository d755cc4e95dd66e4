import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { inspectPage, launchBrowser } from '../../support/browser.js';
import { describeWith, eventually } from '../../support/index.js';
import { about, ffmpeg, talk, tagsOf, TALK_SRT, TONES, watch } from './clips.js';
import { download, openStudio, type VideoClient, type Studio } from './studio.js';

/** The part of a video element that the tests use. They are compiled without the DOM's types. */
interface Player {
  duration: number;
  currentTime: number;
  videoWidth: number;
  ended: boolean;
  play(): Promise<void>;
}

describeWith('postgres', 'ffmpeg')('a rendered project', () => {
  let studio: Studio;
  let client: VideoClient;
  let clip: Buffer;

  beforeAll(async () => {
    [studio, clip] = await Promise.all([openStudio(), talk()]);
  });
  beforeEach(async () => {
    client = await studio.account();
  });
  afterAll(() => studio.close());

  async function rendered(files: Record<string, Buffer | string>, brief: string) {
    const project = await client.project(files);
    const task = await client.edit(project.id, brief);
    expect(task.text).not.toMatch(/Could not|not understand/);
    return watch(await download(project));
  }

  it('has its silences cut, and its captions on their words', async () => {
    const files = { 'talk.mp4': clip, 'talk.srt': TALK_SRT };
    const video = await rendered(files, 'Cut the silences and add bold captions.');

    // Each tone keeps a tenth of a second of the silence beside it.
    expect(video.seconds).toBeCloseTo(3.5, 1);
    expect(video.soundSeconds).toBeCloseTo(3.5, 1);
    expect(video.heard).toEqual(about([0, 1], [1.2, 2.2], [2.4, 3.4]));
    expect(video.coloured('green')).toEqual(about([1.2, 2.2]));
    expect(video.coloured('blue')).toEqual(about([2.4, 3.4]));
    expect(video.captioned).toEqual(about([1.4, 2], [2.4, 3]));
  });

  it('keeps picture, sound and words together through trims and speeds', async () => {
    const video = await rendered(
      { 'talk.mp4': clip, 'talk.srt': TALK_SRT },
      'Remove 0:01 to 0:03, speed up 0:03 to 0:05 2x, slow down 0:06 to 0:07 to 0.4x, ' +
        'set the volume to 50% for the last 2 seconds, add captions and a title "Hi" for 0.6s, ' +
        'and make it vertical',
    );
    expect(video).toMatchObject({ width: 180, height: 320, seconds: expect.closeTo(6.5, 1) });
    expect(video.coloured('green')).toEqual(about([1, 1.5]));
    expect(video.coloured('blue')).toEqual(about([3, 5.5]));
    expect(video.captioned).toEqual(about([1.1, 1.4], [3, 4.5]));
    expect(video.titled).toEqual(about([0, 0.6]));
    expect(video.loudnessAt(4) / video.loudnessAt(0.5)).toBeCloseTo(0.5, 1);
    expect([2.9, 5.6].map(video.loudnessAt)).toEqual([expect.closeTo(0), expect.closeTo(0)]);
  });

  it('does not drift over a hundred cuts that fall between frames', async () => {
    const cuts = Array.from(
      { length: 100 },
      (_, n) => `${(100 + 5 * n) / 100}-${(103 + 5 * n) / 100}s`,
    );
    const brief = cuts.map((cut, n) => (n % 10 ? `, ${cut}` : `\nRemove ${cut}`)).join('');
    const video = await rendered({ 'talk.mp4': clip }, brief);
    expect(video.seconds).toBeCloseTo(5, 1);
    expect(video.coloured('blue')).toEqual(about([3, 4]));
    expect(video.heard.slice(-1)).toEqual(about([3, 4]));
  });

  it('draws markup in a title or a caption as the text that it is', async () => {
    const hidden = String.raw`{\alpha&HFF&}`;
    const cue = `00:00:01,000 --> 00:00:02,000\n{sic}\nDialogue: 0:00:03.00,0:00:04.00,plain,x\n`;
    const video = await rendered(
      { 'talk.mp4': clip, 'talk.srt': cue },
      `Add captions and the title "${hidden}',drawbox=c=white:t=fill[a];%{n}" at 0:05 for 1s`,
    );
    expect(video.captioned).toEqual(about([1, 2]));
    expect(video.titled).toEqual(about([5, 6]));
    expect(video.coloured('blue')).toEqual(about([6, 7]));
  });

  it('keeps captions and titles of any length and script inside the frame', async () => {
    const texts = [
      '今日は新しい製品について皆さんにお話しします',
      'สวัสดีครับวันนี้เราจะมาพูดถึงผลิตภัณฑ์ใหม่ของเรา',
      `https://example.com/${'W'.repeat(70)}`,
      'All work and no play. '.repeat(80),
    ];
    const cues = texts.map(
      (text, n) => `00:00:00,${2 * n}00 --> 00:00:00,${2 * n + 1}50\n${text}\n`,
    );
    const video = await rendered(
      {
        'a.mp4': await ffmpeg('-f lavfi -i color=s=320x180:r=20:d=1', 'a.mp4'),
        'a.srt': cues.join('\n'),
      },
      'Make it vertical, add bold captions and the title "Internationalization 2027" at 0:00.8',
    );
    const [japanese, thai, address, essay, title] = [0.05, 0.25, 0.45, 0.65, 0.9].map(
      video.marginsAt,
    );
    for (const { left, right, top, bottom } of [japanese!, thai!, address!, essay!, title!]) {
      expect(Math.min(left, right, top, bottom)).toBeGreaterThanOrEqual(4);
      // What is made to fit is not made tiny.
      expect(left + right).toBeLessThan(video.width * 0.6);
    }
    // It is broken into lines, and not shrunk to one.
    expect(video.height - japanese!.top - japanese!.bottom).toBeGreaterThan(20);
  });

  it('has wider captions once they are made bigger', async () => {
    const files = {
      'a.mp4': await ffmpeg('-f lavfi -i color=s=320x180:r=20:d=1', 'a.mp4'),
      'a.srt': '00:00:00,000 --> 00:00:01,000\nHello there, all\n',
    };
    const widthAfter = async (brief: string) => {
      const video = await rendered(files, brief);
      const { left, right } = video.marginsAt(0.5);
      return video.width - left - right;
    };
    const usual = await widthAfter('Add my subtitles');
    const bigger = await widthAfter('Add my subtitles, then make the captions bigger');
    expect(bigger / usual).toBeCloseTo(1.25, 1);
  });

  it('says which characters the server has no font for', async () => {
    const { id } = await client.project({ 'talk.mp4': clip, 'talk.srt': `${TALK_SRT}é\u{10FFFD}` });
    expect((await client.edit(id, 'Add captions')).text).toContain('no font for "\u{10FFFD}"');
    expect((await client.edit(id, 'Add the title "Größe"')).text).not.toContain('font');
  });

  it('checks the fonts for the captions that are shown, and not for a newer file', async () => {
    const rare = `${TALK_SRT}\u{10FFFD}`;
    const { id } = await client.project({ 'talk.mp4': clip, 'a.de.srt': TALK_SRT, 'b.srt': rare });
    await client.edit(id, 'Add German captions');
    expect((await client.edit(id, 'Make the captions bold')).text).toBe(
      'Made the captions bold. The video is 0:08 long.',
    );
  });

  it("has the first picture's colour tags, and the others' colours converted to them", async () => {
    const orange = (name: string, matrix: string, range: string, tags: string) =>
      ffmpeg(
        `-filter_complex color=0xE06010:s=64x64:d=0.2,format=rgb24,scale=out_color_matrix=${matrix}:out_range=${range},format=yuv420p,setparams=range=${range}:${tags}`,
        name,
      );
    const hlg = 'colorspace=bt2020nc:color_primaries=bt2020:color_trc=arib-std-b67';
    const hd = 'colorspace=bt709:color_primaries=bt709:color_trc=bt709';
    const phone = await client.project({ 'a.mov': await orange('a.mov', 'bt2020', 'tv', hlg) });
    expect(await tagsOf(await download(phone))).toBe('tv,bt2020nc,arib-std-b67,bt2020');

    const mixed = await download(
      await client.project({
        'a.mp4': await orange('a.mp4', 'bt709', 'tv', hd),
        'b.mp4': await orange('b.mp4', 'bt601', 'pc', 'colorspace=smpte170m'),
      }),
    );
    expect(await tagsOf(mixed)).toBe('tv,bt709,bt709,bt709');
    const pixels = await ffmpeg('-i in.mp4 -vf format=rgb24,crop=1:1 -f rawvideo', 'a', {
      'in.mp4': mixed,
    });
    for (const pixel of [pixels.subarray(0, 3), pixels.subarray(-3)]) {
      expect([...pixel]).toEqual([0xe0, 0x60, 0x10].map((value) => expect.closeTo(value, -1)));
    }
  });

  it.each([
    ['over steady room noise', 0.5, 0.028, /^Cut 3 silences, 4\.5 s/],
    ['in a very quiet recording', 0.004, 0, /^Cut 3 silences, 4\.5 s/],
    ['or says what hides them', 0.1, 0.1, /no pause of 0.5 s or more in a\.wav.*noise/],
  ])('has its silences found %s', async (_, speech, noise, said) => {
    const wave = String.raw`${speech}*sin(880*PI*t)*lt(mod(t\,3)\,1)+${noise}*(2*random(0)-1)`;
    const sound = await ffmpeg(`-f lavfi -i aevalsrc=${wave}:d=8:s=8000`, 'a.wav');
    const { id } = await client.project({ 'a.wav': sound });
    expect((await client.edit(id, 'Cut the silences')).text).toMatch(said);
  });

  it('joins recordings that have no sound, no picture, odd sides or no stated length', async () => {
    const files = {
      'mute.mkv': await ffmpeg(
        '-f lavfi -i color=red:s=322x182:d=1,scale=321:181,setsar=1 -c:v ffv1 -pix_fmt yuv444p',
        'a.mkv',
      ),
      'voice.mp3': await ffmpeg(`${TONES} -t 2`, 'a.mp3'),
      'browser.webm': await ffmpeg(
        `-f lavfi -i color=blue:s=90x160:d=1 ${TONES} -t 1 -c:v libvpx -live 1`,
        'a.webm',
      ),
    };
    const video = await rendered(files, 'Add a title "Three" for 1 second');
    expect(video).toMatchObject({ width: 322, height: 182, seconds: expect.closeTo(4, 0.7) });
    expect(video.coloured('red')).toEqual(about([0, 1]));
    expect(video.heard).toEqual(about([1, 2], [3, 4]));
    expect(video.coloured('blue')).toEqual(about([3, 4]));
  });

  it('stands a rotated recording upright, and holds its last frame while the sound goes on', async () => {
    const sideways = await ffmpeg(
      `-f lavfi -i color=blue:s=320x180:d=1,drawbox=x=160:c=red:t=fill ${TONES} -t 2`,
      'a.mp4',
    );
    const upright = await ffmpeg('-display_rotation 90 -i in.mp4 -c copy', 'a.mp4', {
      'in.mp4': sideways,
    }).catch(() =>
      // Before ffmpeg 6.
      ffmpeg('-i in.mp4 -c copy -metadata:s:v rotate=90', 'a.mp4', { 'in.mp4': sideways }),
    );
    const video = await rendered({ 'phone.mp4': upright }, 'Mute it');
    expect(video).toMatchObject({ width: 180, height: 320, heard: [] });
    expect(video.coloured('red')).toEqual(about([0, 2]));
  });

  it('shows a screen recording at a cut where it has no new frame', async () => {
    const still = String.raw`-f lavfi -i color=red:s=320x180:d=8,select=eq(n\,0)+gt(t\,7)`;
    const screen = await ffmpeg(`${still} ${TONES} -vsync vfr`, 'a.mp4');
    const video = await rendered({ 'screen.mp4': screen }, 'Keep 0:02.5 to 0:04.5');
    expect(video.coloured('red')).toEqual(about([0, 2]));
    expect(video.heard).toEqual(about([0.5, 1.5]));
  });

  it('refuses a playlist in place of media, and keeps nothing of it', async () => {
    const project = await client.project();
    const other = join(studio.blobFolder, 'other.mp4');
    await writeFile(other, clip);
    const before = await studio.blobs();
    const playlists = [
      'ffconcat version 1.0\nfile other.mp4\n',
      `#EXTM3U\n#EXT-X-TARGETDURATION:8\n#EXT-X-MEDIA-SEQUENCE:0\n#EXTINF:8,\n${other}\n#EXT-X-ENDLIST\n`,
    ];
    for (const playlist of playlists) {
      const { status, body } = await client.upload(project.id, 'talk.mp4', playlist);
      expect(status).toBe(422);
      expect(body.error.message).toMatch(/^ffmpeg could not read the media.*MP4, MOV/);
    }
    expect(await studio.blobs()).toEqual(before);
  });

  it('is rendered in the background, once for each version of the timeline', async () => {
    const before = await studio.blobs();
    const project = await client.project({ 'talk.mp4': clip });
    const mp4 = `${project.editorUrl}/video.mp4`;
    const tag = async () => (await fetch(mp4, { method: 'HEAD' })).headers.get('etag');

    const asked = await Promise.all([fetch(mp4), fetch(mp4), fetch(mp4)]);
    expect(asked.map(({ status }) => status)).toContain(202);
    await download(project);
    const first = await tag();
    expect(await tag()).toBe(first);

    await client.edit(project.id, 'Keep the first second');
    expect((await fetch(`${mp4}?version=1`, { headers: { range: 'bytes=0-9' } })).status).toBe(206);
    expect((await watch(await download(project))).seconds).toBe(1);
    expect(await tag()).not.toBe(first);
    expect((await fetch(`${mp4}?version=1`)).headers.get('etag')).toBe(await tag());
    expect((await fetch(`${mp4}?version=1`, { headers: { range: 'bytes=0-9' } })).status).toBe(404);
    await eventually(async () => expect(await studio.blobs()).toHaveLength(before.length + 2));

    expect((await client.call('DELETE', `/v1/projects/${project.id}`)).status).toBe(204);
    await eventually(async () => expect(await studio.blobs()).toEqual(before));
  });

  it('is shown only by its present link', async () => {
    const project = await client.project();
    const { body } = await client.call('POST', `/v1/projects/${project.id}/editor-link`);
    expect(await (await fetch(body.editorUrl)).text()).toContain('No video yet');
    for (const url of [project.editorUrl, `${studio.url}/editor/${project.id}`]) {
      for (const path of ['', '/live', '/video.mp4']) {
        expect((await fetch(url + path)).status).toBe(404);
      }
    }
  });

  describeWith('chromium')('in a browser', () => {
    it('plays on the editor page beside its timeline, and follows a later edit', async () => {
      const files = { 'talk.mp4': clip, '<b>talk.srt': TALK_SRT };
      const project = await client.project(files, 'Launch <i>talk</i>');
      const brief = 'Cut the silences, add bold captions and the title "<img src=x>" for 1s';
      const task = await client.edit(project.id, brief);
      const browser = await launchBrowser();
      try {
        const page = await browser.newPage();
        const errors: string[] = [];
        page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
        await page.goto(task.metadata!.editorUrl as string);

        expect(await page.locator('h1').innerText()).toBe('Launch <i>talk</i>');
        expect(await page.locator('.clips rect').count()).toBe(3);
        expect(await page.locator('.titles text').textContent()).toBe('<img src=x>');
        expect(await page.locator('.captions text').allTextContents()).toEqual([
          'The second tone',
          'The third tone',
        ]);

        const video = page.locator('video');
        const player = () =>
          video.evaluate(({ duration, currentTime, videoWidth, ended }: Player) => ({
            duration,
            currentTime,
            videoWidth,
            ended,
          }));
        await eventually(async () =>
          expect(await player()).toMatchObject({
            duration: expect.closeTo(3.5, 1),
            videoWidth: 320,
          }),
        );
        await page.locator('.captions rect').last().click({ force: true });
        expect((await player()).currentTime).toBeCloseTo(2.7, 1);
        await video.evaluate((element: Player) => element.play());
        await eventually(async () => (await player()).ended);

        await client.edit(project.id, 'Keep the first second and make it vertical');
        await eventually(async () => expect(await player()).toMatchObject({ videoWidth: 180 }));
        const saved = page.waitForEvent('download');
        await page.getByRole('link', { name: 'Download MP4' }).click();
        expect((await watch(await readFile(await (await saved).path()))).seconds).toBe(1);
        await inspectPage(page, 'video-editor');
        await page.setViewportSize({ width: 375, height: 667 });
        expect((await video.boundingBox())!.height).toBeGreaterThan(450);
        expect(errors).toEqual([]);
      } finally {
        await browser.close();
      }
    });
  });
});
