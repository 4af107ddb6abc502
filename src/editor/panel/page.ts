import { randomUUID } from 'node:crypto';

/** `folder` is the address of the panel's bundle, and `origin` is where that lies. Nothing else may load or connect. */
export function panelPage(folder: string, origin: string, name: 'panel' | 'sheet' = 'panel'): string {
  const nonce = randomUUID();
  const policy = [
    "default-src 'none'",
    `script-src 'nonce-${nonce}'`,
    `style-src ${origin}`,
    `font-src ${origin}`,
    "base-uri 'none'",
    "form-action 'none'",
  ];
  return `<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy.join('; ')}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Scopegate</title>
<link rel="stylesheet" href="${folder}/${name}.css">
</head>
<body><main></main><script nonce="${nonce}" src="${folder}/${name}.js"></script></body>
</html>`;
}

/** A page of plain text, with no script. */
export function messagePage(paragraphs: string[]): string {
  const escaped = paragraphs.map((text) => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;'));
  return `<!DOCTYPE html>
<html lang="en">
<head><meta charset="utf-8"><meta http-equiv="Content-Security-Policy" content="default-src 'none'"></head>
<body><p>${escaped.join('</p><p>')}</p></body>
</html>`;
}
