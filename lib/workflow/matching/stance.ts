// Whether a stretch of folded text asks for work or only speaks of it.

/** `done` and `later` are work that is, or will be, someone else's. */
export type Stance = "request" | "question" | "declined" | "done" | "later";

/** The stance of a clause, and the part of it, if any, that takes another. */
export interface ClauseStance {
  stance: Stance;
  aside?: { stance: Stance; start: number; end: number };
}

interface Cues {
  /** Asks for work whatever came before it in the sentence. */
  polite: RegExp;
  question: RegExp;
  /** A question that is answered by doing the work. */
  inquiry: RegExp;
  /** Turns down the whole clause. */
  dismissal: RegExp;
  /** Matches just the words turned down. */
  refusal: RegExp;
  /** Reports on work, or passes a remark on it. */
  done: RegExp;
  /** Dates a report, unless the clause is an instruction. */
  past: RegExp;
  later: RegExp;
  /** Matches just the words that set the scene, as in "after the deploy". */
  setting: RegExp;
}

const ENGLISH: Cues = {
  polite:
    /^(?:please|pls|let'?s|(?:can|could|would|will) (?:you|u|we)|help|go ahead|i(?: need|'d like| want)|we need|just|now)\b/,
  question:
    /^(?:q$|(?:what|which|who|whose|where|why|how)(?:'?s)?\b|(?:when )?(?:is|are|was|were|does|did|has|should)(?:n'?t)? |(?:when )?(?:do|have|will|would|can|shall) (?:i|we|you|they|it)\b)|\b(?:explain|describe|(?:tell|teach|remind|show) me (?:about|what|how|wh)|curious|wonder(?:ing)?|difference between|meaning of|pros and cons)/,
  inquiry:
    /^(?:(?:how|what) about|why (?:don't|not)|(?:can|would|will) (?:you|we)(?! (?:please )?(?:explain|describe|tell|teach|remind|show))|do you mind|what(?:'?s| is) (?:wrong|causing|making|slowing|breaking|eating))\b|^(?:is|are)\b.*\b(?:ready|safe|good to|any|vulnerable)\b/,
  dismissal:
    /(?:\bnot|n't|\bno longer) (?:be )?(?:needed|necessary|required|now|yet$)|\b(?:can wait|unnecessary|out of scope)\b/,
  refusal:
    /(?:(?:^|\b(?:please|and|just|i|we|you|so|now) )(?:do ?n[o']?t|never|won't|shouldn't|not)|\b(?:no need|need not|(?:let's|rather|should|must|to) not|not (?:to|asking|going|looking|ready|an?)|(?:isn't|wasn't) an?)) (?!(?:forget|know|understand|see|get|sure|work|working|remember|mind)\b).*|\b(?:without|instead of|rather than|(?:hold|put) off|forget about|never ?mind|(?<!n't )(?:no more|skip|skipping|avoid|cancel|abort|postpone)|^(?:stop|forget)) (?!(?:longer|idea|clue|matter|working)\b).*?(?= and | just |$)|(?:^|\b(?:with|and) )no(?: \S+){1,2}(?= please| for now| this time| needed|$)/,
  done:
    /^(?:i|we|they|he|she|you|someone)(?:'ve| have| had)?(?: just| also| actually| finally| recently)* (?:\w+[^e]ed|wrote|did|ran|made|cut|built|sent)\b(?<!wanted)|^i (?:hate|love|like|enjoy|read|heard|prefer)\b|\b(?:looks? (?:good|great|fine)|thanks? (?:you )?for|(?:nice|good|great) (?:job|work)|went (?:fine|well|ok|great|smoothly|out)|(?:is|are|was|were|been|got) (?:all |now )?(?:done|finished|complete|completed|fixed|resolved|approved|fine|great|helpful))\b/,
  past: /\b(?:already|yesterday|last (?:week|night|month|time|sprint|year)|ago)\b/,
  later:
    /^(?:i|they|he|she|someone|(?:my|our|another) \w+)(?:'ll| will| can(?!'))\b|\b(?:later|tomorrow|some ?day|eventually|next (?:week|month|sprint|quarter|year|time)|myself|another time|remind me to)\b/,
  setting:
    /\b(?:after|since|when|whenever|once|during|until|because of|how to|called|named|titled|(?<!how |what )about(?! to ))(?: (?!please|can |and )\S+){1,3}/,
};

// Kept as a function so that an English prompt never builds these.
function chineseCues(): Cues {
  return {
    polite: /^(?:请(?!问)|帮|麻烦|给我|先|直接|只)/,
    question:
      /什么|啥|哪|谁|怎[么样]|如何|为何|多少|多久|区别|意思|解释|介绍|讲[讲解一]|说说|科普|是否|是不是|有没有|要不要|需不需要|该不该|[过了]没有?$|[吗呢]$/,
    inquiry:
      /^(?!.*(?:解释|介绍|讲|告诉)).*(?:帮|能不能|可不可以|能否|麻烦|可以.*吗|能.*吗)|怎么回事|什么原因|(?:看|查).*(?:有没有|是否|是不是|哪)|有没有.*(?:问题|漏洞|风险|隐患)/,
    dismissal:
      /(?:就|先|都|也|暂时)(?:不[用要必]?[做管弄搞]?|算|免|别[管做弄]|放)(?:了|着|一放)?吧?$|不急|再说吧?$|不[用要必]了|(?:没有?必要|不需要)了?$/,
    refusal:
      /(?:(?<![要需用是])不(?:要|用|必|需要?|想|打算|准备|是)|[先暂时]不|^不(?=[做写修发部提推升改跑])|(?<![分区识特级类个告性差辨])别(?![的人名处])|无需|无须|没必要|禁止|请勿|跳过|取消|停止)(?!忘).*?(?=只|直接|而是|$)/,
    past: /昨天|前天|上周|上次|上个月|去年/,
    done: /已经?.*[了过完好]|谢谢你|感谢|辛苦|(?:刚刚?|刚才).*[了过完]|(?:完成?|好|过|成功|通过)了$/,
    later: /明天|后天|下周|下次|下个月|以后再|回头|改天|稍后|晚点|我自己|我来|提醒我/,
    setting:
      /..(?:完?[之以]?(?<![然最前])后(?![端台面])|的时候|(?<![超同暂及耗实临定小过有])时(?![间区]))|(?:关于|叫做|名为)[^的]*/,
  };
}

let chinese: Cues | undefined;

export interface ClauseFacts {
  /** The clause before it in the sentence was a question. */
  followsQuestion?: boolean;
  opensWithAction?: boolean;
  /** It names a fault, which makes "why" a request to look into it. */
  troubled?: boolean;
}

/** How a clause stands to the work that it names. */
export function stanceOf(
  clause: string,
  { followsQuestion, opensWithAction, troubled }: ClauseFacts = {},
): ClauseStance {
  const cues = /[\u3400-\u9fff]/.test(clause) ? chinese ??= chineseCues() : ENGLISH;
  const polite = cues.polite.test(clause);
  if (cues.dismissal.test(clause)) return { stance: "declined" };
  let stance: Stance = "request";
  if (cues.question.test(clause)) {
    const diagnosis = troubled && /\bwhy\b|为什么|为啥|为何|怎么(?![样写做用])/.test(clause);
    if (!diagnosis && !cues.inquiry.test(clause)) return { stance: "question" };
  } else if (!polite) {
    if (cues.later.test(clause)) stance = "later";
    else if (cues.done.test(clause) || (!opensWithAction && cues.past.test(clause))) stance = "done";
    else if (followsQuestion && !opensWithAction) stance = "question";
  }
  const refusal = cues.refusal.exec(clause);
  const aside = refusal ?? cues.setting.exec(clause);
  if (!aside) return { stance };
  return {
    stance,
    aside: { stance: refusal ? "declined" : "done", start: aside.index, end: aside.index + aside[0].length },
  };
}
