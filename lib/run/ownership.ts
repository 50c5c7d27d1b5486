// Whether this user started a run. A cloned repository can hold a journal, and resuming it would do what it says.
// A run carries a seal made with a key in mo's home, which a sandboxed command can read though it cannot write there.
import { makePrivateFolder, readTextIfExists, realPath, replaceFile } from "../system/files.ts";
import { join } from "../system/path.ts";

function keyPath(home: string): string {
  return join(home, "owner.key");
}

function hex(bytes: Uint8Array): string {
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** Makes the key if there is none yet. A hook calls this ahead of a command that may run in a sandbox. */
export function ensureOwnerKey(home: string): void {
  if (readTextIfExists(keyPath(home))) return;
  makePrivateFolder(home);
  const key = hex(crypto.getRandomValues(new Uint8Array(32)));
  try {
    Deno.writeTextFileSync(keyPath(home), key, { createNew: true, mode: 0o600 });
  } catch (error) {
    if (!(error instanceof Deno.errors.AlreadyExists)) throw error;
    if (!readTextIfExists(keyPath(home))) replaceFile(keyPath(home), key, { mode: 0o600 });
  }
}

async function sign(home: string, folder: string, subject: string): Promise<string> {
  const secret = readTextIfExists(keyPath(home));
  if (!secret) return "";
  const encoder = new TextEncoder();
  const key = await crypto.subtle.importKey("raw", encoder.encode(secret), { name: "HMAC", hash: "SHA-256" }, false, [
    "sign",
  ]);
  return hex(new Uint8Array(await crypto.subtle.sign("HMAC", key, encoder.encode(`${realPath(folder)}\n${subject}`))));
}

/**
 * The seal to store with a run in an existing `folder`. `subject` is what the run was told to do.
 * It is empty if there is no key and none can be made; such a run counts as somebody else's.
 */
export function sealFor(home: string, folder: string, subject: string): Promise<string> {
  try {
    ensureOwnerKey(home);
  } catch {
    return Promise.resolve("");
  }
  return sign(home, folder, subject);
}

/** Whether this user made the seal, for that folder and subject. */
export async function isOwnSeal(home: string, folder: string, subject: string, seal: string): Promise<boolean> {
  return seal !== "" && seal === await sign(home, folder, subject);
}
