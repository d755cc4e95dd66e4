export const STYLE = `
.drive-stage { display: grid; place-items: center; min-height: 160px; padding: 12px; background: var(--sunk); border: 1px solid var(--line); border-radius: 12px; }
.drive-stage :is(img, video) { display: block; max-height: 68vh; border-radius: 6px; }
.drive-stage :is(video, audio) { width: 100%; }
.drive-no-preview .button { margin-top: 10px; }
.drive-review { display: grid; gap: 16px; align-items: start; grid-template-columns: minmax(0, 1fr); }
@media (min-width: 860px) { .drive-review { grid-template-columns: minmax(0, 3fr) minmax(0, 2fr); } }
.drive-note + .drive-note { padding-top: 14px; border-top: 1px solid var(--line); }
.drive-note p { margin-top: 2px; white-space: pre-wrap; }
.field input[type=file] { padding: 36px 16px; border-style: dashed; background: var(--sunk); cursor: pointer; }
.field input[type=file]::file-selector-button { margin-right: 12px; padding: 7px 12px; font: inherit; font-weight: 600; color: inherit; background: var(--panel); border: 1px solid var(--edge); border-radius: 8px; cursor: pointer; }
.drive-folders .button { max-width: 100%; overflow: hidden; justify-content: flex-start; }
`;

/** Refuses a choice that is over the limits before any of it is sent. The page works without it. */
export const UPLOAD_SCRIPT = `
const input = document.querySelector('input[type=file]');
const button = input.form.querySelector('button');
const label = button.textContent;

input.addEventListener('change', () => {
  const { maxBytes, maxFiles, limits } = input.dataset;
  const size = [...input.files].reduce((sum, file) => sum + file.size, 0);
  const over = size > Number(maxBytes) || input.files.length > Number(maxFiles);
  input.setCustomValidity(over ? limits : '');
  input.reportValidity();
  // Someone who has chosen files is not done until they have sent them.
  document.querySelector('form[action$=done] button')?.toggleAttribute('disabled', size > 0);
});
input.form.addEventListener('submit', () => (button.textContent = 'Sending… keep this page open'));
addEventListener('pageshow', () => (button.textContent = label));
`;

/** A browser that knows a video's sound but not its picture reports no error, and plays it black. */
export const PREVIEW_SCRIPT = `
const preview = document.querySelector('.drive-stage > :is(img, video, audio)');

function check() {
  const isBlank = preview.readyState > 0 && preview.videoWidth === 0;
  if (!preview.error && !isBlank && !(preview.complete && !preview.naturalWidth)) return;
  preview.remove();
  document.querySelector('.drive-no-preview').hidden = false;
}

for (const event of ['error', 'loadedmetadata']) preview?.addEventListener(event, check);
if (preview) check();
`;
