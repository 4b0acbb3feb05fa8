const WIDTH = 40;
const EIGHTHS = ['', '▏', '▎', '▍', '▌', '▋', '▊', '▉'];

/** A bar for each amount, the largest at full width. Any amount above 0 shows. */
export function bars(amounts: number[]): string[] {
  const most = Math.max(1, ...amounts);
  return amounts.map((amount) => {
    const eighths = amount > 0 ? Math.max(1, Math.round((8 * WIDTH * amount) / most)) : 0;
    return '█'.repeat(eighths >> 3) + EIGHTHS[eighths % 8];
  });
}
