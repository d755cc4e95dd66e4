import { z, type ZodType } from 'zod';
import { takesType } from '../../a2a/openapi/skill-examples.js';
import type { Metadata, Part } from '../../protocol/task.js';
import type { RegisteredSkill } from '../../skills/registered-skill.js';
import { withReferences } from '../../skills/schema.js';
import { files, id, idempotencyKey, jsonObject, optional } from './arguments.js';
import type { TaskCalls } from './task-calls.js';
import { type InputSchema, parseArguments, toInputSchema, type Tool } from './tool.js';

const TEXT = 'text/plain';
const DATA = 'application/json';

/** What the arguments of a skill's tool say. The skill's own schema checks `input` later. */
interface SkillArguments {
  text?: string;
  input?: Metadata;
  files?: Part[];
  contextId?: string;
  idempotencyKey?: string;
}

/** The arguments that a skill's tool publishes, and the way to read them. */
interface SkillSignature {
  readonly schema: InputSchema;
  read(given: Metadata): Promise<SkillArguments>;
}

type Shape = Record<string, ZodType>;

/** The tool that sends a message to a skill. */
export function skillTool(skill: RegisteredSkill, tasks: TaskCalls): Tool {
  const takesData = takesType(skill, DATA);
  const signature = signatureOf(skill, takesData);
  const examples = skill.examples.map((example) => `Example: ${example}`);
  return {
    definition: {
      name: skill.id,
      title: skill.name,
      description: [skill.description, ...examples].join('\n'),
      inputSchema: signature.schema,
    },
    async run(call) {
      const { input, idempotencyKey, ...rest } = await signature.read(call.arguments);
      const request = { ...rest, skill: skill.id, messageId: idempotencyKey };
      if (!takesData) return tasks.send(call, { ...request, metadata: input });
      // A message needs a part, and this skill may take no text.
      const empty = rest.text === undefined && !rest.files?.length;
      return tasks.send(call, { ...request, input: input ?? (empty ? {} : undefined) });
    },
  };
}

/** A skill's fields are its tool's arguments where they form a plain object, and else go under `input`. */
function signatureOf(skill: RegisteredSkill, takesData: boolean): SkillSignature {
  const modes = skill.inputModes.map((mode) => mode.toLowerCase());
  const fileModes = modes.filter((mode) => mode !== TEXT && mode !== DATA);
  const shared: Shape = {
    ...(takesType(skill, TEXT) && { text: optional(z.string(), 'The request, in words.') }),
    ...(fileModes.length > 0 && { files: optional(files, `Files: ${fileModes.join(', ')}.`) }),
    contextId: optional(id, 'The contextId of an earlier task, to go on with its conversation.'),
    idempotencyKey,
  };
  const own = skill.inputSchema as InputSchema | undefined;
  const isPlain = own?.properties && Object.keys(own.additionalProperties || {}).length === 0;
  return isPlain ? flat(own, shared) : nested(skill, shared, takesData);
}

/** The skill keeps its names. A shared argument whose name is taken gets a leading `_`. */
function flat(own: InputSchema, shared: Shape): SkillSignature {
  const free = (name: string): string =>
    Object.hasOwn(own.properties ?? {}, name) ? free(`_${name}`) : name;
  const meanings = new Map(Object.keys(shared).map((meaning) => [free(meaning), meaning]));
  const ours = z.object(
    Object.fromEntries([...meanings].map(([name, meaning]) => [name, shared[meaning]!])),
  );
  return {
    schema: { ...own, properties: { ...own.properties, ...toInputSchema(ours).properties } },
    async read(given) {
      const parsed = await parseArguments(ours, given);
      const fields = Object.entries(given).filter(([name]) => !meanings.has(name));
      return {
        ...Object.fromEntries([...meanings].map(([name, meaning]) => [meaning, parsed[name]])),
        input: fields.length > 0 ? Object.fromEntries(fields) : undefined,
      };
    },
  };
}

function nested(
  { input, inputSchema }: RegisteredSkill,
  shared: Shape,
  takesData: boolean,
): SkillSignature {
  const anyInput = optional(jsonObject, 'Structured data for the skill.');
  const ours = z.strictObject({ ...((input ?? takesData) && { input: anyInput }), ...shared });
  return {
    schema: inputSchema ? withInput(toInputSchema(ours), inputSchema) : toInputSchema(ours),
    read: (given) => parseArguments(ours, given) as Promise<SkillArguments>,
  };
}

/** Definitions stay at the top of the tool's schema, where clients look for them. */
function withInput(ours: InputSchema, own: Metadata): InputSchema {
  const { $defs, ...input } = withReferences(own, (pointer) =>
    pointer.startsWith('/$defs/') ? pointer : `/properties/input${pointer}`,
  );
  return {
    ...ours,
    properties: { ...ours.properties, input } as InputSchema['properties'],
    ...(!('default' in input) && { required: ['input'] }),
    ...($defs !== undefined && { $defs }),
  };
}
