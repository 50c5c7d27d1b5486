/** English words that say nothing about a task, separated by spaces. */
export const ENGLISH_STOP_WORDS = "a about above actually after again ah ahead all almost already alright also " +
  "always am an and another any anymore anything anyway are aren't arent around as asap at awesome back basically be " +
  "because been before being below between bit both btw but by can can't cannot cant cool could couldn't currently " +
  "did didn't didnt do does doesn't doesnt doing don't done dont down during each eg either else etc even ever every " +
  "everything few for from further get gets getting give go goes going gonna good got great had has hasn't have " +
  "haven't having he hello help her here hey hi him his hmm how however i i'd i'll i'm i've ie if im in instead into " +
  "is isn't isnt it its itself just keep keeps kindly know let lets like little lot make makes making many may maybe " +
  "me might mind more most much must my need needed needs never nice no nope nor not nothing now of off oh ok okay " +
  "on once one ones only onto or other others our ours out over own per perfect perhaps please pls plz pretty " +
  "probably quick quickly quite rather really right same see seem seems shall she should shouldn't since so some " +
  "someone something still stuff such sure take than thank thanks that the their them then there these they they're " +
  "thing things think this those though through thx to today too try trying u under until up upon us use used uses " +
  "using very via wanna want wanted wants was wasn't way we we'd we'll we're we've well were what whatever when " +
  "where whether which while who whole why will with within without won't wont would wouldn't yeah yep yes yet you " +
  "you'd you'll you're you've your yours";

/** The same for Simplified Chinese. */
export const CHINESE_STOP_WORDS =
  "的 了 吗 呢 吧 啊 呀 哦 嗯 嘛 啦 哈 呗 么 我 你 您 他 她 它 这 那 是 在 把 被 给 和 与 或 " +
  "也 都 就 还 又 再 很 太 请 帮 个 些 一 有 要 让 从 但 而 先 得 着 我们 你们 他们 它们 咱们 自己 帮我 帮忙 麻烦 请问 谢谢 " +
  "一下 一个 一些 一点 一遍 一次 一份 一直 一起 一样 一轮 下下 这个 那个 这些 那些 这里 那里 这边 那边 这样 那样 这次 这段 这块 " +
  "这么 那么 这种 几个 哪个 哪些 哪里 哪儿 什么 怎么 怎样 怎么样 如何 为什么 为啥 是否 是不是 有没有 能不能 可不可以 要不要 " +
  "能否 可以 可能 应该 需要 想要 我想 希望 现在 目前 当前 今天 刚才 刚刚 已经 然后 之后 之前 以后 以前 接着 顺便 同时 另外 " +
  "并且 而且 以及 或者 还是 还有 但是 不过 因为 所以 如果 的话 就是 只是 只要 不是 不要 不用 不必 不需要 无需 没有 好的 好像 " +
  "似乎 感觉 觉得 知道 非常 特别 比较 有点 所有 全部 整个 每个 其他 其它 相关 对应 关于 对于 根据 按照 通过 进行 直接 时候 " +
  "里面 上面 下面 东西 事情 使用 看看 看下 看一下 试试 总是 老是 赶紧 马上 尽快 暂时 到底 就行 即可";
