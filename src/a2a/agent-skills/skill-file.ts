import { createHash } from 'node:crypto';
import { readdir, readFile, stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { parse } from 'yaml';
import { z } from 'zod';

/** A SKILL.md whose front matter has been checked. */
export interface SkillFile {
  readonly name: string;
  readonly description: string;
  readonly bytes: Buffer;
  /** Of `bytes`, in the form that the index uses. */
  readonly digest: string;
}

export const SKILL_FILE = 'SKILL.md';

const FRONT_MATTER = /^\uFEFF?---[ \t]*\r?\n(.*?)^---[ \t]*$/ms;
const NAME_RULE =
  'Give it a "name" of up to 64 lower-case letters, digits and single hyphens, such as edit-video.';
const DESCRIPTION_RULE =
  'Give it a "description" of 1 to 1,024 characters that says what it does and when to use it.';

const frontMatter = z.object(
  {
    name: z
      .string(NAME_RULE)
      .max(64, NAME_RULE)
      .regex(/^[a-z\d]+(-[a-z\d]+)*$/, NAME_RULE),
    description: z
      .string(DESCRIPTION_RULE)
      .trim()
      .min(1, DESCRIPTION_RULE)
      .max(1024, DESCRIPTION_RULE),
  },
  'Its front matter must have the lines "name: …" and "description: …".',
);

/** The error that stops the boot. `origin` tells the reader which file is meant. */
export function badSkillFile(origin: string, fix: string): Error {
  return new Error(`Cannot publish the Agent Skill ${origin}. ${fix}`);
}

export function parseSkillFile(bytes: Buffer, origin: string): SkillFile {
  const result = frontMatter.safeParse(readFrontMatter(bytes.toString(), origin));
  if (!result.success) {
    const fixes = new Set(result.error.issues.map(({ message }) => message));
    throw badSkillFile(origin, [...fixes].join(' '));
  }
  const digest = `sha256:${createHash('sha256').update(bytes).digest('hex')}`;
  return { ...result.data, bytes, digest };
}

function readFrontMatter(text: string, origin: string): unknown {
  const match = FRONT_MATTER.exec(text);
  if (match?.index !== 0) {
    throw badSkillFile(
      origin,
      'Begin it with front matter: a line "---", its name and description, and a line "---". ' +
        'To publish a folder, pass its file URL and not its path.',
    );
  }
  try {
    return parse(match[1]!);
  } catch (error) {
    const fix = 'Its front matter is not YAML. Put a value that holds ": " in quotes.';
    throw badSkillFile(origin, `${fix} ${(error as Error).message}`);
  }
}

/** The skill in this folder, or else the one in each of its subfolders. */
export async function readSkillFolder(folder: string): Promise<SkillFile[]> {
  const names = await namesIn(folder);
  if (names.includes(SKILL_FILE)) return [await readSkill(folder)];

  const skills: SkillFile[] = [];
  for (const name of names) {
    const path = join(folder, name);
    if ((await stat(path)).isDirectory()) skills.push(await readSkill(path));
  }
  if (skills.length > 0) return skills;
  throw badSkillFile(`in ${folder}`, `Put it there as <name>/${SKILL_FILE}.`);
}

async function readSkill(folder: string): Promise<SkillFile> {
  const origin = `in ${folder}`;
  const names = await namesIn(folder);
  if (!names.includes(SKILL_FILE)) throw badSkillFile(origin, `Add its ${SKILL_FILE}.`);
  // A client would get the instructions without the files that they refer to.
  const others = names.filter((name) => name !== SKILL_FILE);
  if (others.length > 0) {
    const fix = `Only ${SKILL_FILE} is served. Move ${others.join(', ')} out, and link by URL.`;
    throw badSkillFile(origin, fix);
  }
  const skill = parseSkillFile(await readFile(join(folder, SKILL_FILE)), origin);
  if (skill.name === basename(folder)) return skill;
  throw badSkillFile(origin, `Its name is ${skill.name}. Give its folder the same name.`);
}

async function namesIn(folder: string): Promise<string[]> {
  try {
    return (await readdir(folder)).filter((name) => !name.startsWith('.'));
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    const fix = `That cannot be read as a folder (${code}). Check that your build copies it.`;
    throw badSkillFile(`in ${folder}`, fix);
  }
}
