// Nothing that a model writes is kept unless the evidence bears it out.
import type { Learned, Rule } from "../../memory/mod.ts";
import { isSameRule } from "../../rules/sameness.ts";
import { withoutPastes } from "../../text/own_words.ts";
import { oneLine } from "../../text/printable.ts";
import { REDACTED } from "../../text/secrets/values.ts";
import { words } from "../../text/words.ts";
import { conversationOf } from "../../turns/chronology.ts";
import { isLastingRule, isProhibition } from "../../turns/directives.ts";
import type { Invocation } from "../../turns/evidence.ts";
import { isDirected } from "../../turns/prompt_text.ts";
import { shellOperations } from "../../turns/shell/actions.ts";
import { actionsOf, operationsOf, type ToolCall } from "../../turns/tool_call.ts";
import { isVerb } from "../../turns/verbs.ts";
import { shareable } from "../draft.ts";
import { type Message, messagesOf, ownSentences, ranCleanly } from "../evidence.ts";
import { type FailingCommand, hasForm } from "../failing_commands.ts";
import { withoutAbsolutePaths } from "../paths.ts";
import { quoteOf } from "../routine.ts";
import { isPrecise, PastPrompts } from "../triggers.ts";
import type { AnsweredRoutine, AnsweredRule } from "./answer.ts";
import { KnownCommands, simpleCommandsIn } from "./command_check.ts";

/** Something of the answer that was left out. */
export interface Dropped {
  /** Empty for a rule that is of no routine. */
  routine: string;
  kind: "routine" | "step" | "command" | "rule" | "trigger" | "description";
  text: string;
  reason: string;
}

export interface CheckSource {
  root: string;
  /** All the project's turns, oldest first. */
  turns: Invocation[];
  failures: FailingCommand[];
}

type Drop = (kind: Dropped["kind"], text: string, reason: string) => never[];

const MAX_ITEMS = 20;
const MAX_TEXT = 500;
/** A paste gives no orders, unless it is in this many prompts, which makes it the person's template. */
const TEMPLATE_PROMPTS = 3;

const URL = /\b(?:\w+:\/\/|www\.|[\w.-]+\.(?:com|org|net|io|dev|cn)\/)[^\s"'`<>)，。]*[\w/]/g;
const SCRIPT = /(?<![\w.])\.[\\/][\w./\\-]+|[\w./-]+\.(?:sh|ps1|bat)\b/g;
/** What follows "run" is a command if it is set as code, or starts with a task runner whose name is a plain word. */
const TOLD_TO_RUN = /(?<=(?:\brun|\bexecute|[执執运運]行) ?)(?:(?:make|just) [\w:-]+|`[^`\s]+`)/gi;
const FLAG = /(?<![\w-])--[a-z][\w-]+/g;
const RISKY =
  /\b(?:sudo|curl|wget|ssh|scp|rm|chmod|chown|npx|eval|bash|sh|python3?|node) +[-~/.$]\S*|\|\s*(?:ba|z)?sh\b|\$\([^)]*\)?|\b(?:sudo|npx) \w+/g;
const TOOL_AND_VERB =
  /\b(?:git|gh|npm|pnpm|yarn|bun|deno|pip3?|uv|cargo|docker|kubectl|terraform) ([a-z]+)(?:(?<= run) [\w:-]+)?(?: -[a-zA-Z]+)*/g;
const SKILL = /(?<![\w./<>`*-])\/[a-z][\w:-]+(?![\w/.:-])/g;

/** A path that was cut short, or a first move out of the project's root. */
const OUTSIDE = /…\/|^\(?cd ["']?(?:\.\.|\$\{?HOME)/;

const CORRECTION =
  /^(?:no\b|wait\b|wrong|actually\b|what about\b|不对|不對|不是|错了|錯了)|\b(?:instead|should(?:n['’]?t)?|forgot|you (?:did not|didn['’]?t|missed)|i (?:said|told you|asked))\b|应该|應該|忘了|漏了/i;

/** Whether these words tell the model what it should not have done. */
export function isCorrecting(text: string): boolean {
  return CORRECTION.test(text) || isProhibition(text);
}

const FOR_ONCE = /\b(?:this time|this once|for now|for this one|today)\b|[这這]一?次|本次|[暂暫][时時]|今天/i;

/** Text as it is compared: a model may change case, spacing and quotation marks, and the digest shortens paths. */
function plain(text: string): string {
  return text.normalize("NFKC").toLowerCase().replace(/[`'"‘’“”*\\]/g, "").replace(/\s+/g, " ").trim();
}

function dropInto(dropped: Dropped[], routine: string): Drop {
  return (kind, text, reason) => {
    dropped.push({ routine, kind, text: oneLine(shareable(text, ""), 200), reason });
    return [];
  };
}

/** The project's history, made ready to check answers against. */
export class Checker {
  readonly #source: CheckSource;
  readonly #messages: (Message & { whole: string; typed: string })[];
  readonly #worked: KnownCommands;
  readonly #tried: KnownCommands;
  /** Every command line, tool and word of the person's. The text of errors is not among them. */
  readonly #everything: string;

  constructor(source: CheckSource) {
    const { turns, root } = source;
    const comparable = (text: string): string => plain(shareable(text, root));
    const calls = turns.flatMap((turn) => turn.calls);
    // The model has seen each command with its paths cut short.
    const linesOf = (some: ToolCall[]): string[] =>
      some.flatMap(({ commandLine }) => commandLine ? withoutAbsolutePaths(commandLine, root) : []);
    const lines = linesOf(calls);
    this.#source = source;
    this.#messages = turns.flatMap(messagesOf)
      .map((message) => ({
        ...message,
        whole: comparable(message.text),
        typed: comparable(withoutPastes(message.text)),
      }));
    this.#worked = new KnownCommands(linesOf(calls.filter(ranCleanly)));
    this.#tried = new KnownCommands(lines);
    const tools = turns.flatMap(actionsOf).map((action) => action.replace(/^Skill\((.*)\)$/, "/$1"));
    this.#everything = [
      plain([...new Set([...lines, ...tools])].join("\n")),
      ...this.#messages.map(({ typed }) => typed),
    ].join("\n");
  }

  #isTemplate(text: string): boolean {
    return this.#messages.filter(({ when, whole }) => when === "prompt" && whole.includes(text)).length >=
      TEMPLATE_PROMPTS;
  }

  /** The first command or link in a text that is nowhere in the evidence. */
  #invented(text: string): string | undefined {
    const spans = [...text.matchAll(/`([^`]+)`?/g)].map(([, span = ""]) => span);
    const prose = text.replace(/`[^`]+`?/g, " ");
    const suspects = [
      ...spans.filter((span) =>
        /\s/.test(span)
          ? shellOperations(span, "sh").length > 0 && /^[\w./$-]+ /.test(span)
          : /^(?:--|\.?\/\w|\$)/.test(span)
      ),
      ...[URL, SCRIPT, TOLD_TO_RUN].flatMap((pattern) => text.match(pattern) ?? []),
      ...[FLAG, RISKY, SKILL].flatMap((pattern) => prose.match(pattern) ?? []),
      ...[...prose.matchAll(TOOL_AND_VERB)].flatMap(([whole, verb = ""]) => isVerb(verb) ? whole : []),
    ].map((suspect) => suspect.replace(/`|[.,;:]+$/g, ""));
    return suspects.find((suspect) =>
      !this.#everything.includes(plain(suspect)) && !this.#isTemplate(plain(suspect)) && !this.#tried.fitted(suspect)
    );
  }

  /** The text made fit to store, or none if it holds something invented. */
  #text(kind: Dropped["kind"], text: string, drop: Drop): string[] {
    const invented = this.#invented(text);
    if (invented) return drop(kind, text, `"${oneLine(invented, 60)}" is nowhere in the history`);
    if (shareable(text, "").includes(REDACTED)) return drop(kind, text, "it seems to hold a secret");
    // Double braces would read as a template's.
    return text ? [oneLine(shareable(text, this.#source.root), MAX_TEXT).replace(/\{\{+|\}\}+/g, "")] : [];
  }

  #command(line: string, drop: Drop): string[] {
    const fitted = this.#worked.fitted(withoutAbsolutePaths(line, this.#source.root));
    if (!fitted) return drop("command", line, "it never ran here without failing");
    if (OUTSIDE.test(fitted)) return drop("command", line, "it needs a path outside the project");
    const fails = this.#source.failures.some(({ form }) => simpleCommandsIn(fitted).some((own) => hasForm(own, form)));
    return fails ? drop("command", line, "it has failed since it last worked") : [shareable(fitted, this.#source.root)];
  }

  #steps({ steps }: AnsweredRoutine, drop: Drop): Learned["steps"] {
    const isUsed = (type: string): boolean =>
      this.#source.turns.some((turn) => operationsOf(turn).some(({ agent }) => agent?.type === type));
    return steps.slice(0, MAX_ITEMS).flatMap(({ id, optional, agent, ...step }) => {
      const [text = ""] = this.#text("step", step.do, drop);
      const commands = [...new Set(step.commands.slice(0, MAX_ITEMS).flatMap((line) => this.#command(line, drop)))];
      return text || commands.length > 0
        ? { id, text, commands, optional, ...(agent && isUsed(agent) && { agent }) }
        : [];
    });
  }

  /** Where in a turn the person said these words. A quote may skip some with an ellipsis. */
  #findQuote(turn: Invocation | undefined, quote: string): Message | undefined {
    const parts = quote.split(/…(?!\/)|\.\.\./).map((part) => plain(part).replace(/[.!?。！？]+$/, "")).filter(Boolean);
    if (!parts.some((part) => part.length > 1 && words(part).length > 0)) return undefined;
    return this.#messages.find(({ turn: own, whole, typed }) =>
      own === turn && parts.every((part) => typed.includes(part) || (whole.includes(part) && this.#isTemplate(part)))
    );
  }

  #rule(rule: AnsweredRoutine["rules"][number], turns: Map<string, Invocation>, drop: Drop): Rule[] {
    const found = rule.evidence.flatMap(({ turn, quote }) => {
      const message = this.#findQuote(turns.get(turn), quote);
      if (!message) return [];
      const sentence = ownSentences(message.text).find((one) => plain(one).includes(plain(quote))) ?? quote;
      // Cut from its "never", a quote would show the opposite of what was said.
      return { ...message, sentence, quote: isProhibition(sentence) && !isProhibition(quote) ? sentence : quote };
    });
    const [first] = found;
    if (!first) return drop("rule", rule.rule, "you did not say its quote in the request that it cites");
    const quoted = found.map(({ quote }) => plain(quote));
    const echoes = this.#messages.filter(({ typed }) =>
      quoted.some((quote) => quote.length > 15 && typed.includes(quote))
    );
    // What follows a turn is stored with it, and may be a turn of its own as well.
    const times =
      new Set([...found, ...echoes].map(({ turn, text }) => conversationOf(turn) + text.slice(0, 200))).size;
    const isReply = first.when !== "prompt" || first.turn.previous !== undefined;
    const isOrder = isLastingRule(first.quote) || isProhibition(first.quote) || rule.basis === "standing";
    const isCorrection = isReply && (rule.basis === "correction" || CORRECTION.test(first.quote));
    const isForOnce = rule.basis === "remark" || (FOR_ONCE.test(first.sentence) && !isLastingRule(first.sentence));
    const once = isForOnce ? "remark" : isOrder ? "standing" : isCorrection ? "correction" : "remark";
    const quotes = found.slice(0, 3).map(({ turn, quote }) =>
      quoteOf(turn, oneLine(shareable(quote, this.#source.root), MAX_TEXT))
    );
    return this.#text("rule", rule.rule, drop).map((text) => ({
      text,
      basis: times > 1 ? "repeated" : once,
      times,
      quotes,
    }));
  }

  #triggers({ triggers }: AnsweredRoutine, own: Invocation[], drop: Drop): string[] {
    const others = this.#source.turns.filter((turn) => !own.includes(turn));
    const prompts = new PastPrompts(own, others, own.flatMap(actionsOf));
    return [...new Set(triggers)].slice(0, MAX_ITEMS).flatMap((text) => {
      if (shareable(text, "") !== text || text.length > 80) return drop("trigger", text, "it belongs to one occasion");
      if (isDirected(text)) return drop("trigger", text, "only the words after a slash command are matched");
      const trial = prompts.try({ text, terms: words(text) });
      if (trial.hits.length === 0 && trial.terms.length < 2) {
        const isSaid = prompts.own.some((prompt) => words(prompt).some((term) => trial.terms.includes(term)));
        const reason = isSaid
          ? "it comes down to one word, which is in a request of yours but would not have matched it"
          : "it is in none of the routine's requests";
        return drop("trigger", text, reason);
      }
      return isPrecise(trial) ? [text] : drop("trigger", text, "it would have matched your requests for other work");
    });
  }

  /** A rule for every conversation, if the evidence bears it out. */
  checkRule(rule: AnsweredRule, turns: Map<string, Invocation>, dropped: Dropped[]): Rule | undefined {
    const drop = dropInto(dropped, "");
    const isWhole = rule.rule.length > 0 && rule.rule.length <= MAX_TEXT;
    return (isWhole ? this.#rule(rule, turns, drop) : drop("rule", rule.rule, "it is not one short sentence"))[0];
  }

  /** What the evidence bears out of a routine whose turns are `own`. `turns` are all that the answer could cite. */
  check(
    routine: AnsweredRoutine,
    own: Invocation[],
    turns: Map<string, Invocation>,
  ): { learned: Learned; dropped: Dropped[] } {
    const dropped: Dropped[] = [];
    const drop = dropInto(dropped, routine.name);
    const learned = {
      name: routine.name,
      description: this.#text("description", routine.description, drop)[0] ?? "",
      turns: own.map(({ id }) => id),
      triggers: this.#triggers(routine, own, drop),
      steps: this.#steps(routine, drop),
      rules: routine.rules.slice(0, MAX_ITEMS).flatMap((rule) => this.#rule(rule, turns, drop))
        .filter(({ text }, at, all) => all.findIndex((rule) => isSameRule(rule.text, text)) === at),
    };
    return { learned, dropped };
  }
}
