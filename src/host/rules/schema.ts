/** The shape of a rules file. The build writes it out as a JSON schema, for completion and hovers in the editor. */
import * as z from 'zod/mini';

function described<Schema extends z.ZodMiniType>(schema: Schema, description: string): Schema {
  z.globalRegistry.add(schema, { description });
  return schema;
}

const entry = z.union([
  z.string(),
  z.strictObject({
    match: described(z.string(), 'The pattern.'),
    why: z.optional(described(z.string(), 'Shown to you and to the agent when the rule applies.')),
  }),
]);

function entries(description: string): z.ZodMiniOptional<z.ZodMiniUnion<[z.ZodMiniArray<typeof entry>, typeof entry]>> {
  return z.optional(described(z.union([z.array(entry), entry]), description));
}

const section = z.strictObject({
  read: entries('Paths whose content is read: globs from the workspace root or ~. A folder covers what is in it.'),
  write: entries(
    'Paths that are written or deleted: globs from the workspace root or ~. A folder covers what is in it.',
  ),
  connect: entries('Hosts: "api.example.com", or "*.example.com" for every host below it.'),
  run: entries('Commands, matched word by word. A final * matches the rest: "bd *".'),
  tool: entries('MCP tools, as server/tool: "github/get_*".'),
});

function stance(description: string): z.ZodMiniOptional<typeof section> {
  return z.optional(described(z.clone(section), description));
}

const rulesFileSchema = z.strictObject({
  $schema: z.optional(z.string()),
  version: z.optional(described(z.literal(1), 'The version of this format.')),
  allow: stance('What passes although the default scope would ask. A new entry counts once you have accepted it.'),
  ask: stance('What always asks. It beats "allow".'),
  deny: stance('What is refused with no question. It beats "ask" and "allow".'),
});

export function rulesJsonSchema(): object {
  const schema = z.toJSONSchema(rulesFileSchema, { target: 'draft-7' });
  return { title: 'Scopegate rules', ...schema, allowComments: true, allowTrailingCommas: true };
}
