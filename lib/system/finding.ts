/** The result of one check. A failure means that mo is not doing its job; a warning, that it could do it better. */
export interface Finding {
  check: string;
  status: "ok" | "warning" | "failed";
  detail: string;
  remedy: string | null;
}

export function ok(check: string, detail: string): Finding {
  return { check, status: "ok", detail, remedy: null };
}

export function warning(check: string, detail: string, remedy: string): Finding {
  return { check, status: "warning", detail, remedy };
}

export function failed(check: string, detail: string, remedy: string): Finding {
  return { check, status: "failed", detail, remedy };
}
