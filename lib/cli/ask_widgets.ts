// Loaded only when a question is asked: the package is slow to start, and needs more of the runtime than the rest.
export { confirm, isCancel, multiselect, select, text } from "@clack/prompts";
