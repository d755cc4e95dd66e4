import { hash } from 'node:crypto';
import { button, field, form, html, type Fields, type Html, type PageContent } from 'errand-a2a';
import { choicesOf, endsOf, type Question, type QuestionType } from '../questions/question.js';
import { LONGEST_COMMENT, NONE } from './read-ballot.js';

const INSTRUCTIONS: Record<QuestionType, string> = {
  single_choice: 'Pick one.',
  multiple_choice: 'Pick all that apply.',
  scale: 'Pick a number from 1 to 5.',
  ranking: 'Give each a place. 1 is the top.',
  free_text: 'Answer in your own words.',
};

const PRIVACY =
  'Whoever asked can read this. We remove email addresses, phone numbers, links and @handles ' +
  'before saving it. Leave out anything else that says who you are, such as your name.';

/** One person's form. `posted` is what they sent, if it is shown to them again. */
export function answerForm(
  action: string,
  question: Question,
  respondent: string,
  posted: Fields,
): Html {
  const written = question.type === 'free_text';
  return form({ action }, [
    html`<fieldset class="question">
      <legend lang="${question.language}" dir="auto">${question.text}</legend>
      <p class="muted">${INSTRUCTIONS[question.type]}</p>
      ${choices(question, respondent, posted)}
    </fieldset>`,
    field({
      label: written ? 'Your answer' : 'Why? (optional)',
      name: 'comment',
      type: 'textarea',
      value: posted.exact('comment'),
      required: written,
      hint: PRIVACY,
      attributes: { maxlength: LONGEST_COMMENT, dir: 'auto', rows: written ? 5 : 2 },
    }),
    button('Send my answer'),
  ]);
}

function choices(question: Question, respondent: string, posted: Fields): PageContent {
  const { type, language, options = [] } = question;
  const rows = choicesOf(question).map((label, index) => {
    const imageUrl = options[index]?.imageUrl;
    const control =
      type === 'ranking'
        ? place(index, options.length, posted)
        : pick(type === 'multiple_choice' ? 'checkbox' : 'radio', String(index), posted);
    return html`<label class="option">
      ${control}<span lang="${language}" dir="auto">${label}</span>
      ${imageUrl && html`<img src="${imageUrl}" alt="" referrerpolicy="no-referrer" />`}
    </label>`;
  });
  if (type === 'scale') {
    // A scale has an order, so it is not shuffled.
    const { low, high } = endsOf(question);
    return html`<div class="ratings">${rows}</div>
      <p class="ends muted" lang="${language}"><span>1 = ${low}</span><span>5 = ${high}</span></p>`;
  }
  const none = html`<label class="option">
    ${pick('checkbox', NONE, posted)}<span class="muted">None of these</span>
  </label>`;
  return [shuffleFor(respondent, rows), type === 'multiple_choice' && none];
}

/** An order of this person's own, which stays the same when they reload the page. */
function shuffleFor(respondent: string, rows: Html[]): Html[] {
  return rows
    .map((row, index) => ({ row, lot: hash('sha256', `${respondent} ${index}`) }))
    .sort((a, b) => (a.lot < b.lot ? -1 : 1))
    .map(({ row }) => row);
}

function pick(type: 'radio' | 'checkbox', value: string, posted: Fields): Html {
  const checked = posted.all('pick').includes(value) && 'checked';
  const required = type === 'radio' && 'required';
  return html`<input type="${type}" name="pick" value="${value}" ${required} ${checked} />`;
}

/** A native select needs no dragging, so it works by keyboard, by touch and without a script. */
function place(index: number, count: number, posted: Fields): Html {
  const name = `place-${index}`;
  const places = Array.from({ length: count }, (_, above) => String(above + 1)).map(
    (value) => html`<option ${posted.text(name) === value && 'selected'}>${value}</option>`,
  );
  return html`<select name="${name}" required>
    <option value="">–</option>
    ${places}
  </select>`;
}
