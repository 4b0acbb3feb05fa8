import { constants, crc32, deflateRawSync } from 'node:zlib';

const WORD = 'http://schemas.openxmlformats.org/wordprocessingml/2006/main';
const MEGABYTE = 1024 * 1024;

function littleEndian(...numbers: [bytes: number, value: number][]): Buffer {
  return Buffer.concat(
    numbers.map(([bytes, value]) => {
      const written = Buffer.alloc(bytes);
      written.writeUIntLE(value, 0, bytes);
      return written;
    }),
  );
}

/** A zip whose one entry is the main part of a Word document. */
function zip(deflated: Buffer, size: number, checksum: number): Buffer {
  const name = Buffer.from('word/document.xml');
  // prettier-ignore
  const entry = littleEndian(
    [2, 20], [2, 0], [2, 8], [4, 0], [4, checksum], [4, deflated.length], [4, size], [2, name.length], [2, 0],
  );
  const file = Buffer.concat([Buffer.from('PK\x03\x04'), entry, name, deflated]);
  const index = Buffer.concat([Buffer.from('PK\x01\x02\x14\0'), entry, Buffer.alloc(14), name]);
  const end = littleEndian([4, 0], [2, 1], [2, 1], [4, index.length], [4, file.length], [2, 0]);
  return Buffer.concat([file, index, Buffer.from('PK\x05\x06'), end]);
}

/** A text is a paragraph, with `\n` for a line break. A list is a table's row. */
export function docx(blocks: (string | string[])[]): Buffer {
  const paragraph = (text: string): string =>
    `<w:p><w:r><w:t>${text.replaceAll('\n', '</w:t><w:br/><w:t>')}</w:t></w:r></w:p>`;
  const row = (cells: string[]): string =>
    `<w:tbl><w:tr>${cells.map((cell) => `<w:tc>${paragraph(cell)}</w:tc>`).join('')}</w:tr></w:tbl>`;
  const body = blocks.map((block) => (Array.isArray(block) ? row(block) : paragraph(block)));
  const xml = Buffer.from(
    `<w:document xmlns:w="${WORD}"><w:body>${body.join('')}</w:body></w:document>`,
  );
  return zip(deflateRawSync(xml), xml.length, crc32(xml));
}

function onePage(content: Buffer, filter = ''): Buffer {
  const font = '<</F <</Type /Font /Subtype /Type1 /BaseFont /Helvetica>>>>';
  const objects = [
    '<</Type /Catalog /Pages 2 0 R>>',
    '<</Type /Pages /Kids [3 0 R] /Count 1>>',
    `<</Type /Page /Parent 2 0 R /MediaBox [0 0 595 842] /Contents 4 0 R /Resources <</Font ${font}>>>>`,
    `<</Length ${content.length} ${filter}>>\nstream\n${content.toString('latin1')}\nendstream`,
  ];
  let text = '%PDF-1.4\n';
  let table = 'xref\n0 5\n0000000000 65535 f \n';
  for (const [index, object] of objects.entries()) {
    table += `${String(text.length).padStart(10, '0')} 00000 n \n`;
    text += `${index + 1} 0 obj\n${object}\nendobj\n`;
  }
  const trailer = `trailer\n<</Size 5 /Root 1 0 R>>\nstartxref\n${text.length}\n%%EOF\n`;
  return Buffer.from(text + table + trailer, 'latin1');
}

/** A tab leaves the gap between two columns. */
export function pdf(lines: string[]): Buffer {
  const shown = lines.map((line) => `[(${line.replaceAll('\t', ') -9000 (')})] TJ T*`).join('\n');
  return onePage(Buffer.from(`BT /F 12 Tf 16 TL 50 780 Td\n${shown}\nET`));
}

/** Files of about a megabyte that inflate to a gigabyte of spaces. */
export function oversizedWhenOpened(): { docx: Buffer; pdf: Buffer } {
  const part = deflateRawSync(Buffer.alloc(MEGABYTE, ' '), { finishFlush: constants.Z_FULL_FLUSH });
  const deflated = Buffer.concat([...Array<Buffer>(1024).fill(part), deflateRawSync('')]);
  return {
    docx: zip(deflated, 1024 * MEGABYTE, 0),
    pdf: onePage(Buffer.concat([Buffer.from([0x78, 0x9c]), deflated]), '/Filter /FlateDecode'),
  };
}
