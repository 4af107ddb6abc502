/** Writes out the licence of every package that ends up in a bundle. */
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const HEADER = `# Third-party notices

Scopegate's bundles contain these packages. \`npm run build\` writes this file from what it bundled.
`;

/** `metafiles` are esbuild's accounts of its builds. */
export function noticesFor(metafiles) {
  const bundled = metafiles
    .flatMap(({ outputs }) => Object.values(outputs))
    .flatMap(({ inputs }) => Object.entries(inputs))
    .filter(([, { bytesInOutput }]) => bytesInOutput > 0);
  const folders = new Set(bundled.flatMap(([file]) => file.match(/^.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? []));
  return [HEADER, ...new Set([...folders].map(noticeFor).sort())].join('\n');
}

function noticeFor(folder) {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const files = readdirSync(folder).filter((file) => /^(licen[cs]e|copying|notice)/i.test(file));
  if (files.length === 0) throw new Error(`${name} is bundled, but has no licence file to ship with it.`);
  const texts = files.sort().map((file) => readFileSync(join(folder, file), 'utf8').replaceAll('\r', '').trim());
  return `## ${name} ${version} (${license})\n\n\`\`\`\`text\n${texts.join('\n\n')}\n\`\`\`\`\n`;
}
