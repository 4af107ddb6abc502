/** Keeps a fault that comes with every action from being reported with every action. */
import { Recent } from '../model/recent';

const REPEAT_AFTER_MS = 60_000;
const FAULTS_REMEMBERED = 100;

export function reportingOnce(report: (error: Error) => void): (error: unknown) => void {
  const reported = new Recent<{ at: number }>(FAULTS_REMEMBERED);
  return (thrown) => {
    const error = thrown instanceof Error ? thrown : new Error(String(thrown));
    const last = reported.get(error.message, () => ({ at: Number.NEGATIVE_INFINITY }));
    if (Date.now() - last.at < REPEAT_AFTER_MS) return;
    last.at = Date.now();
    report(error);
  };
}
