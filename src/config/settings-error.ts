import type { z } from 'zod';
/** What is wrong with one option. It never quotes a secret. */
export interface SettingProblem {
  /** The option's path, such as `card.name`. */
  readonly option: string;
  readonly problem: string;
}

/** Settings that the server cannot start with. The message has a line for each. */
export class SettingsError extends Error {
  override readonly name = 'SettingsError';

  constructor(readonly problems: readonly SettingProblem[]) {
    super(problems.map(({ option, problem }) => `${option}: ${problem}`).join('\n'));
  }
}

const EXPECTED: Readonly<Record<string, string>> = {
  boolean: 'Expected true or false',
  int: 'Expected a whole number',
  number: 'Expected a number, in digits alone',
};

/** Zod's own words name JavaScript's types, and every variable of the environment is a string. */
export function describeIssue(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code === 'invalid_value') return `Expected ${issue.values.join(' or ')}`;
  if (issue.code === 'invalid_format' && issue.format === 'url') {
    return 'Expected a URL such as https://example.com';
  }
  if (issue.code !== 'invalid_type') return undefined;
  return issue.input === undefined ? 'Required, but not set' : EXPECTED[issue.expected];
}

/** One issue as the options that it is about. */
export function toProblems(issue: z.core.$ZodIssue): SettingProblem[] {
  const path = issue.path.filter((key) => typeof key === 'string');
  if (issue.code === 'unrecognized_keys') {
    return issue.keys.map((key) => ({
      option: [...path, key].join('.'),
      problem: 'No such option',
    }));
  }
  // A union's own message says only that the input is invalid.
  const reasons = issue.code === 'invalid_union' ? issue.errors.flat() : [issue];
  const messages = new Set(reasons.map(({ message }) => message));
  const problem = [...messages].join('. Or: ') || issue.message;
  return [{ option: path.join('.') || 'options', problem }];
}
