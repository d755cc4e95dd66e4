import { isDeepStrictEqual } from 'node:util';
import type { Message, Metadata } from '../../protocol/task.js';
import { mediaTypeOf } from '../../skills/accepted-parts.js';
import { jsonCopy } from '../../skills/content.js';
import { withoutBytes } from '../../skills/file-parts.js';
import type { RegisteredSkill } from '../../skills/registered-skill.js';
import { fieldsOf } from '../../skills/skill-input.js';
import type { SkillSelector } from '../../skills/skill-selector.js';

/**
 * What two messages with one id ask differently, if anything. Metadata that is not a skill's input,
 * such as a trace id, may change from one try to the next.
 */
export function differenceBetween(
  first: Message,
  second: Message,
  selector: SkillSelector,
): string | undefined {
  const [a, b] = [essenceOf(first, selector), essenceOf(second, selector)];
  return Object.keys(a).find(
    (aspect) => !isDeepStrictEqual(jsonCopy(a[aspect]), jsonCopy(b[aspect])),
  );
}

function essenceOf(message: Message, selector: SkillSelector): Metadata {
  const fields = message.taskId ? undefined : fieldsOf(message);
  const skill = fields && selector.find(fields);
  return {
    taskId: message.taskId,
    contextId: message.contextId,
    // A version that has no media type on text and data must still match one that spells it out.
    parts: message.parts.map((part) => ({ ...withoutBytes(part), mediaType: mediaTypeOf(part) })),
    skill: skill?.id ?? fields?.skill,
    input: skill && inputOf(skill, fields),
    referenceTaskIds: message.referenceTaskIds ?? [],
  };
}

function inputOf({ inputSchema }: RegisteredSkill, fields: Metadata): Metadata | undefined {
  if (!inputSchema) {
    return undefined;
  }
  const declared = inputSchema.additionalProperties ? undefined : inputSchema.properties;
  const keys = Object.keys(declared ?? fields).filter((key) => key !== 'skill');
  return Object.fromEntries(keys.map((key) => [key, fields[key]]));
}
