import type { OpenAPIObject } from '@nestjs/swagger';
import type { RegisteredSkill } from '../../skills/registered-skill.js';
import { withReferences } from '../../skills/schema.js';
import type { JsonObject } from '../requests/proto-json.js';
import { A2A_TYPE, JSON_TYPE } from '../rest/rest.binding.js';
import { examplesOf, messageFor } from './skill-examples.js';

const SEND_OPERATIONS = ['sendMessage', 'sendStreamingMessage'];

/** Stands for the `messageId` in every example. */
const EXAMPLE_MESSAGE_ID = 'NEW-MESSAGE-ID';

/**
 * Makes each press of Execute a new message, unless the reader has chosen an id. Swagger UI gets
 * this function's source and runs it in the browser, so it can use nothing outside itself.
 */
export function withFreshMessageId<Request extends { body?: unknown }>(request: Request): Request {
  if (typeof request.body !== 'string') return request;
  // `randomUUID` is missing from a page that is served over plain HTTP.
  const id = crypto.getRandomValues(new Uint32Array(4)).join('-');
  request.body = request.body.replace(/("messageId"\s*:\s*")NEW-MESSAGE-ID"/, `$1try-${id}"`);
  return request;
}

/** Adds each skill to the document: a line of description, its input schema and its examples. */
export function describeSkills(
  document: OpenAPIObject,
  skills: RegisteredSkill[],
  fallback?: RegisteredSkill,
): void {
  const schemas = document.components?.schemas ?? {};
  for (const { id, inputSchema } of skills) {
    if (inputSchema) schemas[schemaName(id)] = asComponent(inputSchema, schemaName(id));
  }

  const rows = skills.map(({ id, description, inputSchema, scopes }) => {
    const input = inputSchema ? `\`${schemaName(id)}\`` : '';
    const text = description.replace(/[\s|]+/g, ' ');
    return `| \`${id}\` | ${text} | ${input} | \`${scopes.write}\` |`;
  });
  document.info.description += [
    '\n\nName a skill with `skill` in the metadata of the message, beside its input. ' +
      `Give each message its own \`messageId\`; Swagger UI puts one in place of \`${EXAMPLE_MESSAGE_ID}\`.\n`,
    '| Skill | Does | Input schema | Scope to send |',
    '|---|---|---|---|',
    ...rows,
  ].join('\n');

  const defaultFirst = skills.toSorted((a, b) => Number(b === fallback) - Number(a === fallback));
  const examples = Object.fromEntries(defaultFirst.flatMap(namedExamples));
  for (const { post } of Object.values(document.paths)) {
    if (!post?.requestBody || !SEND_OPERATIONS.includes(post.operationId ?? '')) continue;
    const body = { schema: { $ref: '#/components/schemas/SendMessageRequest' }, examples };
    post.requestBody = { required: true, content: { [JSON_TYPE]: body, [A2A_TYPE]: body } };
  }
}

function schemaName(skillId: string): string {
  return `SkillInput.${skillId}`;
}

/** A schema's references start at its own root, which is now a place inside the document. */
function asComponent(schema: JsonObject, name: string): JsonObject {
  return withReferences(schema, (pointer) => `/components/schemas/${name}${pointer}`);
}

/** They return at once, since a task may wait for a person, and Swagger UI would wait with it. */
function namedExamples(skill: RegisteredSkill): [string, object][] {
  return examplesOf(skill).map((example, index) => {
    const message = messageFor(skill, example, EXAMPLE_MESSAGE_ID);
    const value = { message, configuration: { returnImmediately: true } };
    const summary = skill.examples[index] ? `${skill.name}: ${skill.examples[index]}` : skill.name;
    return [index === 0 ? skill.id : `${skill.id} ${index + 1}`, { summary, value }];
  });
}
