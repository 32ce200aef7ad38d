import type { Summary } from '../output/summary.js';
import type { Totals } from '../output/totals.js';

export interface ReportData {
  inputs: string[];
  summary: Summary;
  totals: Totals;
}

export function renderReport(data: ReportData): string {
  return JSON.stringify(data);
}
