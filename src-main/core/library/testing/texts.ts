export const skillFile = (name, description, body = `Do the ${name} work.`, fields = '') =>
  `---\nname: ${name}\ndescription: ${description}\n${fields}${fields && '\n'}---\n\n${body}\n`;

export const skill = (name, description = `About ${name}.`, body?, fields?) => ({
  [`.claude/skills/${name}/SKILL.md`]: skillFile(name, description, body, fields),
});

export const lines = (count, make) => Array.from({ length: count }, (_, index) => make(index)).join('\n');

export const PROCEDURE = `## Steps

1. Look up the order by its number and read the delivery date.
2. Check that the item is unused and still in its original box.
3. Create a prepaid label and send it to the address on file.
4. Tell the customer when the money will reach their account.`;
