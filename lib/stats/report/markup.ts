// Markup is only ever made by the `markup` tag, which escapes every value, so a user's text cannot become any.
import { languageOf } from "../../text/language.ts";
import { printable } from "../../text/printable.ts";

export interface Markup {
  readonly html: string;
}

/** What a template takes. False and undefined add nothing. */
export type Content = Markup | string | number | false | undefined | Content[];

function render(content: Content): string {
  if (content === false || content === undefined) return "";
  if (Array.isArray(content)) return content.map(render).join("");
  if (typeof content === "number") return String(Math.round(content * 100) / 100);
  return typeof content === "string"
    ? printable(content).replace(/[&<>"']/g, (sign) => `&#${sign.charCodeAt(0)};`)
    : content.html;
}

export function markup(parts: TemplateStringsArray, ...values: Content[]): Markup {
  return { html: parts.map((part, i) => part.replace(/\n\s+/g, "\n") + render(values[i])).join("") };
}

/** The user's words. Chinese is marked as such, for the choice of font and of a screen reader's voice. */
export function userText(text: string): Markup {
  const language = languageOf(text);
  return language === "en" ? markup`<bdi>${text}</bdi>` : markup`<bdi lang="${language}">${text}</bdi>`;
}

export function badge(text: string, tone = ""): Markup {
  return markup`<span class="badge ${tone}">${text}</span>`;
}

export function day(timestamp: string): Markup {
  return markup`<time datetime="${timestamp}">${timestamp.slice(0, 10)}</time>`;
}

/** A sentence with its commands, which stand between backticks, set as code. */
export function prose(text: string): Markup {
  return markup`${text.split("`").map((part, i) => i % 2 === 1 ? markup`<code>${part}</code>` : part)}`;
}

export function emptyNote(text: string): Markup {
  return markup`<p class="empty">${prose(text)}</p>`;
}
