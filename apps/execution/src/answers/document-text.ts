import { parseJson, storableText } from '@playbus/contracts';
import type { PDFPageProxy } from 'unpdf/pdfjs';

/** What is wrong with a file, in words for the person who sent it. */
export class Unreadable extends Error {}

/** As much of mammoth's document tree as matters here. */
interface Element {
  type: string;
  value?: string;
  children?: Element[];
}

const KINDS = 'Send a PDF, DOCX, JSON or text file.';

function textOf({ type, value = '', children = [] }: Element): string {
  const parts = children.map(textOf);
  if (type === 'tableRow') {
    const cells = parts.map((cell) => cell.trim());
    if (cells.length === 2)
      return `${cells.map((cell) => cell.replaceAll('\n', ' ')).join('\t')}\n`;
    return cells.map((cell) => (cell.endsWith(':') ? `${cell} ` : `${cell}\n`)).join('');
  }
  if (type === 'tab') return '\t';
  return value + parts.join('') + (type === 'paragraph' || type === 'break' ? '\n' : '');
}

async function docxText(buffer: Buffer): Promise<string> {
  const { convertToHtml } = await import('mammoth');
  let text = '';
  // mammoth's own raw text drops line breaks, and parts a table's label from its value.
  const transformDocument = (document: Element): Element => {
    text = textOf(document);
    return { ...document, children: [] };
  };
  await convertToHtml({ buffer }, { transformDocument }).catch(() => {
    throw new Unreadable(`The file is damaged, or is not a Word document. ${KINDS}`);
  });
  return text;
}

/** A gap of this many letter heights parts two columns. Justified text stays well below it. */
const COLUMN_GAP = 1.5;

/** unpdf's own text joins columns with a space, so one column's value would run into the next. */
async function pageText(page: PDFPageProxy): Promise<string> {
  let text = '';
  let lineEnd = Infinity;
  for (const item of (await page.getTextContent()).items) {
    if (!('str' in item)) continue;
    if (item.str.trim()) {
      const left = Number(item.transform[4]);
      if (left - lineEnd > COLUMN_GAP * item.height) text += '\t';
      lineEnd = left + item.width;
    }
    text += item.hasEOL ? `${item.str}\n` : item.str;
    if (item.hasEOL) lineEnd = Infinity;
  }
  return text;
}

async function pdfText(bytes: Buffer): Promise<string> {
  const { getDocumentProxy } = await import('unpdf');
  try {
    const pdf = await getDocumentProxy(new Uint8Array(bytes), { verbosity: 0 });
    const pages: string[] = [];
    for (let page = 1; page <= pdf.numPages; page++)
      pages.push(await pageText(await pdf.getPage(page)));
    return pages.join('\n');
  } catch (cause) {
    const isLocked = (cause as Error).name === 'PasswordException';
    throw new Unreadable(isLocked ? 'The PDF is locked with a password.' : 'The PDF is damaged.');
  }
}

function plainText(bytes: Buffer): string {
  const encoding = { fffe: 'utf-16le', feff: 'utf-16be' }[bytes.toString('hex', 0, 2)] ?? 'utf-8';
  const text = new TextDecoder(encoding).decode(bytes).trim();
  if (text.includes('\0') || text.startsWith('{\\rtf')) {
    throw new Unreadable(`That kind of file cannot be read. ${KINDS}`);
  }
  if (text.includes('\uFFFD')) throw new Unreadable('The text is not UTF-8. Save it as UTF-8.');
  try {
    if (text.startsWith('{')) parseJson(text);
  } catch {
    // The parser's message would quote the file, which may be secure.
    throw new Unreadable('The file starts like JSON, but is not valid JSON.');
  }
  return text;
}

/** Goes by what the file holds, not by its name. Throws `Unreadable`. */
export async function documentText(bytes: Buffer): Promise<string> {
  const start = bytes.toString('latin1', 0, 1024);
  const isPdf = /^%PDF-\d/m.test(start.replace(/^\xEF\xBB\xBF/, ''));
  const text = await (start.startsWith('PK\x03\x04') ? docxText : isPdf ? pdfText : plainText)(
    bytes,
  );
  if (text.trim() !== '') return storableText(text);
  throw new Unreadable('The file has no text in it. A scan or a photo cannot be read.');
}
