// Escapes, wraps and formats text for a terminal, a page or a picture.

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;', "'": '&#39;' };
/** The characters that XML forbids, and the bidirectional controls, which would reorder the text around them. */
const UNSAFE_CHARACTERS = /(?![\t\n\r])[\p{Cc}\p{Cs}\p{Noncharacter_Code_Point}\p{Bidi_Control}]/gu;

/** Makes any text safe as the content or as a quoted attribute of an HTML or SVG element. */
export function escapeMarkup(text: string): string {
  return text.replace(UNSAFE_CHARACTERS, '').replace(/[&<>"']/g, (mark) => ENTITIES[mark] as string);
}

/** Breaks at spaces into lines of at most `width` characters, and within a word only if it is longer than that. */
export function wrap(text: string, width: number): string[] {
  const lines = text.match(new RegExp(`\\S.{0,${width - 1}}(?= |$)|\\S{${width}}`, 'gsu')) ?? [];
  return lines.map((line) => line.trimEnd());
}

/** A percentage that is 0% or 100% only when it is exactly that. */
export function formatShare(part: number, whole: number): string {
  if (!part) return '0%';
  if (part === whole) return '100%';
  const percent = (100 * part) / whole;
  if (percent < 0.05) return '<0.1%';
  return percent >= 99.95 ? '>99.9%' : `${percent.toFixed(1)}%`;
}
