import fc from 'fast-check';
import { ABILITIES } from '../../../examples/drive/rules/abilities.js';
import { parseRequest } from '../../../examples/drive/rules/parse-request.js';
import { short } from '../words/outcomes.js';
import { EVERYDAY } from './wordings.js';

/** A plan in short: each command with its values. */
function plan(text: string) {
  const { steps, unknown, gap } = parseRequest(text);
  if (unknown.length > 0) return `unknown: ${unknown.join(' | ')}`;
  if (gap) return `ask: ${gap.missing}`;
  return steps.map(({ said: _, ...command }) => short(command)).join('; ');
}

const WORDINGS: Record<string, string[]> = {
  'awaitUpload raw footage; review it': [
    'When the client sends the raw footage, make a review link for it',
    'when the client sends the raw footage make a review link for it.',
    'WHEN THE CLIENT SENDS THE raw footage, MAKE A REVIEW LINK FOR IT!',
    'Once the client has uploaded the raw footage, then please create a review link for it',
    'As soon as the raw footage arrives, give me a review link',
    'When the raw footage comes in from the client, share it for review',
    'Wait for Maria to send us the raw footage and make a review link for it',
    'Hi! Could you wait for the raw footage from the client, then make a review link? Thanks.',
    'When  the client sends\u00a0the raw footage,\r\nmake a review link for it\r\n',
  ],
  'awaitUpload raw footage; review them': [
    'Make a review link for the raw footage when the client sends it',
    'Make a review link for the raw footage once it arrives',
  ],
  'awaitUpload logo Brand; share it': ['When Ana uploads the logo to the Brand folder, share it'],
  'awaitUpload; tell': ['When files arrive, let me know', 'If they upload something, tell me'],
  'awaitRequest raw footage': [
    'Tell me when files arrive at the raw footage request',
    'Wait for files at the request for raw footage',
  ],
  'awaitNotes cut.mp4': [
    'Tell me when there are notes on cut.mp4',
    'Let me know when someone leaves a note on cut.mp4',
    'Notify me when the client comments on cut.mp4',
    'Tell me when cut.mp4 gets feedback',
    'Wait for notes on cut.mp4',
    'Tell me when the client sends feedback on cut.mp4',
    'Tell me when notes come in on the review of cut.mp4',
    'Tell me when someone leaves notes on the cut.mp4 review',
  ],
  'awaitOpen contract.pdf': [
    'Tell me when someone opens contract.pdf',
    'Let me know once contract.pdf is opened',
    'Wait for the client to open contract.pdf',
    'Wait until somebody has viewed the file contract.pdf',
    'Tell me when someone opens the link to contract.pdf',
  ],
  'awaitFolder Inbox; share them': [
    'When files land in Inbox, share them',
    'When new files are added to the Inbox folder, share them',
    'Once someone drops files into folder Inbox, share them all',
    'Share them when anything shows up in my Inbox',
    'Wait for files in Inbox. Then share the files.',
    'Watch the Inbox folder and share them',
  ],
  'awaitImage hero.png; share it': [
    'When the thumbnail of hero.png is ready, share it',
    'When hero.png has finished, share it',
    'When hero.png finishes processing, share it',
    'Wait for the rendition of hero.png to finish and share it',
  ],
  'render hero.png 320 320; share it': [
    'Make a thumbnail of hero.png and share it',
    "Make a thumbnail of hero.png, and when it's ready, share it",
    'Create a thumbnail for hero.png and share it when it’s done',
  ],
  'render hero.png 800 webp': [
    'Resize hero.png to 800 wide as WebP',
    'Make an 800px wide webp version of hero.png',
  ],
  'render hero.png 800 600': ['Resize hero.png to 800x600', 'Scale hero.png down to 800 by 600 px'],
  'render hero.png 200 200': [
    'Make a 200px thumbnail of hero.png',
    'Make a thumbnail of hero.png at 200px',
  ],
  'render hero.png 1280 1280': ['Make a rendition of hero.png', 'Make a preview of hero.png'],
  'render hero.png jpeg': ['Convert hero.png to JPG', 'Make a jpeg of hero.png'],
  'share it': ['Share it too', 'share that as well, please', 'Also make a link to it'],
  'share a.png b.png c.png': ['Share a.png, b.png, and c.png', 'Share a.png and b.png and c.png'],
  'share Terms, and when.pdf': ['Share "Terms, and when.pdf"', 'Share “Terms, and when.pdf”'],
  'share 契約書.pdf the client': ['Share 契約書.pdf with the client'],
  'share folder(Launch)': ['Share the Launch folder', 'Make a link to the folder Launch'],
  'share contents(Launch)': [
    'Share everything in Launch',
    'Share all the files in the Launch folder',
  ],
  'share contract.pdf; awaitOpen it; revoke it': [
    'Share contract.pdf, and when someone opens it, revoke the link',
  ],
  'request signed contract': [
    'Make an upload link for the signed contract',
    'Create a file request for the signed contract',
    'Request the signed contract',
  ],
  'request photos Shoot the client': ['Ask the client for photos into the Shoot folder'],
  'createFolder Launch; move a.png b.png there': [
    'Create a folder called Launch and move a.png and b.png into it',
    'Make a Launch folder, then put a.png and b.png there',
    '1. New folder Launch\n2. Move a.png, b.png to that folder',
  ],
  'createFolder Sales and Marketing': ["Make a folder named 'Sales and Marketing'"],
  listFiles: [
    'List my files',
    "What's in my drive?",
    'Show me all the files',
    'What files do I have?',
  ],
  'listFiles Launch': [
    'What is in the Launch folder?',
    'List the files in Launch',
    'Show folder Launch',
  ],
  listFolders: ['List my folders'],
  listLinks: ['Show my links'],
  'listLinks contract.pdf': [
    'Has anyone opened contract.pdf yet?',
    "What's the link to contract.pdf?",
  ],
  'readNotes cut.mp4': ['Show me the notes on cut.mp4', 'What did the client say about cut.mp4?'],
  'revoke contract.pdf': ['Delete the link to contract.pdf', 'Revoke the links to contract.pdf'],
  'unshare contract.pdf': ['Stop sharing contract.pdf', 'Revoke access to contract.pdf'],
  'share contract.pdf': [
    "I'd like you to share contract.pdf",
    'Good morning, kindly share contract.pdf. Thank you very much!',
    'Hi there, go ahead and share contract.pdf thx',
    'Can I get a link to contract.pdf?',
  ],
  'share a.png next steps.pdf': ['Share a.png and next steps.pdf'],
  'awaitUpload contract; share a.png; listFiles': [
    'Share a.png, once the client sends the contract. Then list my files',
    'Share a.png, but only when the client sends the contract, and list my files',
  ],
  'share a.png; awaitOpen it; revoke it': ['Share a.png, when someone opens it, revoke the link'],
  'move contents(Inbox) Launch': [
    'Move everything in Inbox to Launch',
    'Add the files from Inbox to the Launch folder',
  ],
  'createFolder Launch': ['Create the Launch folder', 'Create a folder with the name Launch'],
  'move a.png trash': ['Move a.png to "trash"'],
  'revoke cut.mp4 review': ['Revoke the review link for cut.mp4'],
  'revoke it request': ['Close the upload link'],
  'request logo the client': [
    'Set up an upload link so the client can send the logo',
    'Make an upload link for the client to upload the logo',
    'Request the logo from the client',
  ],
  'awaitUpload contract for Acme': ['Tell me when the client sends the contract for Acme'],
  'awaitUpload photos from the wedding': ['Tell me when Ana sends the photos from the wedding'],
  'awaitUpload; share it': ['When the upload finishes, share it'],
  'awaitNotes it; readNotes it': ['When notes come in on the review, send me the notes'],
  'render hero.png 400': ['Resize hero.png to width 400', 'Resize hero.png to 400 pixels wide'],
  'share a.pdf Bob; share b.pdf Alice': ['Share a.pdf with Bob and b.pdf with Alice'],
  help: ['help', 'Hello, what can you do?'],
};

describe('the rules', () => {
  it.each(Object.entries(WORDINGS).flatMap(([to, texts]) => texts.map((text) => [text, to])))(
    'read %j',
    (text, expected) => expect(plan(text)).toBe(expected),
  );

  it.each(EVERYDAY)('read %j', (text, expected) => expect(plan(text)).toBe(expected));

  it.each([
    ['Share a.png and email it to Bob', 'email it to Bob'],
    ['Share a.png and delete b.png', 'delete b.png'],
    ['Share a.png with a password', 'Share a.png with a password'],
    ['Share it for 7 days', 'Share it for 7 days'],
    ["Don't share a.png", "Don't share a.png"],
    ['Create a folder called Q3 inside Launch', 'Create a folder called Q3 inside Launch'],
    [
      'When the client sends the logo by Friday, share it',
      'When the client sends the logo by Friday',
    ],
    [
      'When the client sends the logo delete it, and tell me',
      'When the client sends the logo delete it',
    ],
    ['If nobody opens a.png, revoke it', 'If nobody opens a.png'],
    ['Whenever files land in Inbox, share them', 'Whenever files land in Inbox'],
    ['Make an upload link for 7 days', 'Make an upload link for 7 days'],
    ['Request the logo for a week', 'Request the logo for a week'],
    ['When it rains, share a.png', 'When it rains'],
    ['Share a.pdf with Bob and Archive it', 'Archive it'],
    ['Make a copy of a.png', 'Make a copy of a.png'],
  ])('name what they cannot do in %j', (text, unknown) => {
    expect(plan(text)).toBe(`unknown: ${unknown}`);
  });

  it.each([
    'Create a folder called Sales and Marketing',
    'Create a private folder',
    'Create a folder for it',
    'Move a.png to the trash',
    'Move a.png to Launch later',
    'Share it with Bob tomorrow',
    'Share it with editing rights',
    'Request access to a.png',
    'Ask the client for approval',
    'Share a.png if the client doesnt open b.png',
    'Tell me if noone opens a.png',
    'Tell me if the footage never arrives',
    'Share a.png when I get back',
    'Alert me when the client downloads pitch.pdf',
    'Tell me when Bob and Alice have sent their receipts',
    'Share a.pdf with bob and sing',
    'Share a.pdf with Bob and the contract',
    'Move a.png to Sales and Marketing',
    'Tell me when the client uploads or someone opens a.pdf',
    'Make an upload link for Terms and Conditions',
  ])('do not guess at %j', (text) => expect(plan(text)).toMatch(/^unknown: /));

  it.each([
    ['Create a folder', 'What should the folder be called?'],
    ['Make me a new folder and share it', 'What should the folder be called?'],
    ['When the client sends the footage', 'What should I do then?'],
    ['Share a file with Tom', 'Which file?'],
    ['Put a.pdf in a folder', 'Which folder?'],
    ['Make an upload link for Tom', 'What should they send?'],
  ])('ask for what %j lacks', (text, question) => expect(plan(text)).toBe(`ask: ${question}`));

  it.each([
    ['Share a.pdf so I can print it', 'I can print it'],
    ['The deal fell through, so stop sharing a.pdf', 'The deal fell through'],
  ])('report the reason in %j', (text, remark) => {
    expect(parseRequest(text)).toMatchObject({ steps: [{}], unknown: [], remarks: [remark] });
  });

  it('take every wording that they offer', () => {
    for (const ability of ABILITIES)
      expect(plan(/"(.*)"/.exec(ability)![1]!)).not.toMatch(/^unknown/);
  });

  it('keep any quoted name exactly', () => {
    const name = fc
      .string({ unit: 'grapheme', minLength: 1 })
      .filter((s) => !/["\n\uE000-\uE002]/.test(s));
    fc.assert(
      fc.property(name, (text) => {
        expect(parseRequest(`Create a folder called "${text}"`).steps).toMatchObject([
          { name: text },
        ]);
      }),
      { seed: 7 },
    );
  });

  it('never lose an instruction that follows one which they know', () => {
    const known = fc.constantFrom(
      ...Object.values(WORDINGS).flat(),
      ...EVERYDAY.map(([text]) => text),
    );
    const joint = fc.constantFrom(' and ', ', then ', '. ', '\n', '; ');
    const other = fc.constantFrom('email it to Bob', 'delete old.png', 'archive old.png', 'sing');
    fc.assert(
      fc.property(known, joint, other, (...parts) => {
        const { steps, unknown } = parseRequest(parts.join(''));
        // Taken for a file's name, it is refused when no file has that name.
        const names = steps.flatMap((step) =>
          'target' in step && step.target?.is === 'names' ? step.target.names : [],
        );
        expect([...unknown, ...names].join()).toContain(parts[2]);
      }),
      { seed: 7, numRuns: 1500 },
    );
  });
});
