/**
 * The same JSON, without the three line breaks that `JSON.stringify` leaves raw. Python's readers
 * of Server-Sent Events end a line at each of them.
 */
export function escapeLineBreaks(json: string): string {
  // Three searches for one character take a fraction of the time of one for a class.
  return json
    .replaceAll('\u0085', '\\u0085')
    .replaceAll('\u2028', '\\u2028')
    .replaceAll('\u2029', '\\u2029');
}
