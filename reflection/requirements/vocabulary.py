"""The classes of words that the grammar is built from, each in English and Chinese."""

import re


def pattern(source: str) -> re.Pattern[str]:
    """For lower-case text. ASCII mode puts a word's edge between a Latin letter and a Chinese character."""
    return re.compile(source, re.ASCII)


def any_of(english: str, chinese: str = "") -> str:
    """A pattern for any of the entries, which white space separates. `_` is a space within an entry."""
    words = "|".join(sorted(english.split(), key=len, reverse=True)).replace("_", " ")
    choices = [rf"\b(?:{words})\b"] if words else []
    return f"(?:{'|'.join(choices + sorted(chinese.split(), key=len, reverse=True))})"


CREATE = any_of(
    "write draft compose create generate produce prepare craft give provide make list suggest brainstorm "
    "come_up_with return output send (?:i|we)_(?:need|want|would_like) (?:i|we)'d_like",
    "撰写 起草 草拟 生成 创作 编写 给出 列出 列举 输出 提供 写出 写 拟 编 列 给我 我需要 我想要 "
    "[想起来取作](?=[一两二三四五六七八九十几个\\d])",
)
"""Verbs whose object is the text that is wanted."""

REWORK = any_of(
    "rewrite rephrase reword paraphrase revise edit polish proofread improve fix correct shorten condense "
    "cut trim reduce expand turn convert translate summari[sz]e",
    "改写 重写 修改 润色 校对 缩写 缩短 缩减 压缩 精简 删减 扩写 扩充 翻译 总结 概括 归纳 整理 提炼 改 译",
)
"""Verbs whose object is a text that is given."""

ADDRESS = any_of(
    "explain describe answer reply respond tell introduce compare review critique define discuss outline "
    "thank invite decline announce apologi[sz]e congratulate argue recommend ask remind elaborate",
    "解释 说明 描述 描写 介绍 回答 回复 作答 比较 评价 分析 阐述 讲 谈 说说 推荐 表达",
)
"""Verbs whose object is a subject or a reader."""

_OTHERS = any_of("", "学生 同学 同事 孩子 大家 员工 他 她 它 对方 客户 用户 家长 模型 各 参 所有 全体")
ASKS_OTHERS = f"(?:要求|让|叫|提醒|告诉|通知|请|希望){_OTHERS}"
"""An order that the text is to pass on, which is no rule for its writer."""

MESSAGE = any_of(
    "e-?mails? letters? messages? tickets? complaints? requests? notes? memos?",
    "邮件 来信 回信 短信 信(?![息心任用号]) 消息 留言 工单 投诉",
)
TEXT = f"(?:{MESSAGE}|" + any_of(
    "texts? essays? articles? reports? papers? stor(?:y|ies) poems? posts? tweets? reviews? notices? books? "
    "novels? documents? drafts? passages? summar(?:y|ies) abstracts? speech(?:es)? bios? descriptions? ads? "
    "slogans? taglines? announcements? entry entries submissions? transcripts? briefs? prompts? assignments? "
    "thesis homework manuscripts? haikus? songs? pitch content reply replies instructions versions? sms",
    "文章 作文 短文 论文 报告 通知 公告 启事 故事 小说 诗 文案 "
    "文字 文本 文档 材料 原文 稿 摘要 简介 评论 帖子 推文 "
    "作业 微博 朋友圈 备注 作品 广告语 口号 标语 新闻 提示词 读后感 征文 版本 回复 总结 周报",
) + ")"  # fmt: skip
"""Kinds of text."""

SHORT_PART = any_of(
    "titles? headlines? headings? subtitles? subject(?:_lines?)? captions? greeting footer signature "
    "hashtags? names? call_to_action (?:first|last|final)_(?:sentence|line|word)",
    "标题 题目(?!自拟) 主题行 邮件主题 落款 称呼 [首末尾][句行] (?:第|最后)一[句行]",
)
LONG_PART = any_of(
    "intro introduction conclusion opening closing body sections? stanzas? verses? chorus postscript "
    "version fields? keys? values? tl;dr "
    "(?:first|second|third|last|final|next|other)_(?:one|part|half|sentence|paragraph|line|bullet|point)",
    "开头 结尾 开场白 结语 引言 导语 正文 字段 部分 其中 重点写 "
    "第[一二三四五六七八九十\\d]+[段句行条点] [首末尾]段 最后一段",
)
PART = f"(?:{SHORT_PART}|{LONG_PART})"
"""Parts of a text."""

THEN_TRANSLATE = r"\b(?:and|then) translate\b|(?:再|然后|并)(?:把它|将其)?翻译"
"""A second text that comes beside the first."""

EACH = any_of("each every per apiece", "每(?![天日年月周次]) 各(?![位种]) 分别 单[条句段篇]")

WHOLE = any_of(
    "(?:your|the)_(?:entire_|whole_|final_)?(?:response|answer|reply|output) entire whole total overall "
    "altogether in_all",
    "全文 全篇 通篇 整篇 整体 总共 一共 合计 总字数 总长度? 你的回[答复]",
)

NEGATION = any_of(
    "not no never without avoid(?:ing)? cannot refrain_from exclude omit leave_out [a-z]+n't dont "
    "not_(?:allowed|permitted)_to (?:forbidden|prohibited)_(?:to|from)",
    "不 别 勿 禁止 严禁 禁用 避免 杜绝 没有",
)

GLUE = any_of(
    "please kindly also and but so just only always strictly now do does make_sure be_sure ensure remember "
    "try aim_for aim target to that you must should shall needs? has have be is are keep keeping make stay "
    "go run fit use uses using write written writing answer reply respond response output result text "
    "contains? containing includes? including consists? provide give return put format formatted organi[sz]e "
    "structure split divide present me it its them this everything the your a an any all entire entirely "
    "completely whole total overall final of in into as with within at long length word_count limit limited "
    "restrict cap say saying says mention mentioning mentions anywhere throughout ever "
    "(?:can|could|would)_you somewhere basically a_list_of (?<=not_)a_single_word "
    "(?:i|we)_(?:need|want) there requirements? rules? constraints? note important",
    "请 麻烦 帮我 帮忙 你的? 注意 要求 务必 必须 一定 尽量 严格 确保 "
    "保证 记得 需要? 应该? 应当 须 要 得 能 可(?!以|能) 准 许 允许 "
    "只 仅 也 还 都 均 再 另外 同时 一律 全部 全程 直接 绝对? 千万 把 将 "
    "使用 采用 用上? 以 按照? 写成? 出现 包含 包括 含有? 带有?上? "
    "加上 加入 提到 提及 提 说 有 任何 字数 篇幅 长度 内容 文字 文本 文中 文章 "
    "回答 回复 答案 作答 输出 返回 结果 全文 全篇 通篇 整篇 "
    "整体 总共 一共 合计 总 共 控制 限制 限定 限 保持 分成 分为 分 在 为 是 中 里 即可 就行 就好 吧 哦",
)
"""Words that make an instruction about the whole text without adding a subject of their own."""
